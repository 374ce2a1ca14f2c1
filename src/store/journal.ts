import { closeSync, existsSync, openSync, readdirSync, readSync, rmSync, statSync, writeSync } from 'node:fs';
import { UserError } from '../text/errors.ts';
import { now } from '../text/time.ts';
import { makePrivateFolder, writeAtomically } from './files.ts';
import type { GuardHome } from './guard-home.ts';
import { FORMAT_VERSION, type JournalRecord } from './records.ts';

const FILE_NAME = /^\d{4}-\d\d-\d\d\.jsonl$/;
const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

/**
 * Appends a record, which must be sanitized already, in one write. The leading newline closes any line that a killed
 * writer left torn.
 */
export function append(home: GuardHome, record: JournalRecord): void {
  const folder = home.path('journal');
  if (!existsSync(folder)) makePrivateFolder(folder);
  const line = Buffer.from(`\n${JSON.stringify({ v: FORMAT_VERSION, ...record })}\n`);
  const descriptor = openSync(`${folder}/${record.time.slice(0, 10)}.jsonl`, 'a', 0o600);
  try {
    if (writeSync(descriptor, line) < line.length) throw new Error('the disk is full');
  } finally {
    closeSync(descriptor);
  }
}

/** The journal's files, oldest first, with their sizes. */
export function journalFiles(home: GuardHome): Map<string, number> {
  const folder = home.path('journal');
  if (!statSync(folder, { throwIfNoEntry: false })) return new Map();
  const names = readdirSync(folder).filter((name) => FILE_NAME.test(name));
  return new Map(names.sort().map((name) => [name, statSync(home.path('journal', name)).size]));
}

/** Reads the next whole lines from an offset. A line that is still being written is left for later. */
export function readChunk(
  home: GuardHome,
  name: string,
  offset: number,
  size: number,
): { records: JournalRecord[]; end: number } {
  const descriptor = openSync(home.path('journal', name), 'r');
  try {
    for (let length = CHUNK_BYTES; ; length *= 2) {
      const buffer = Buffer.allocUnsafe(Math.min(length, size - offset));
      const bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
      const whole = bytes.lastIndexOf(NEWLINE) + 1;
      if (whole === 0 && offset + length < size) continue;
      const lines = bytes.toString('utf8', 0, whole).split('\n');
      return { records: lines.flatMap((line) => parseRecord(line, name) ?? []), end: offset + whole };
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Removes the receipts and events of each day that ended before a time, and counts those receipts. The inventory stays. */
export function pruneJournal(home: GuardHome, before: string): number {
  // Today's file may be being written.
  const firstKept = (before < now() ? before : now()).slice(0, 10);
  let removed = 0;
  for (const [name, size] of journalFiles(home)) {
    if (name >= firstKept) break;
    let kept = '';
    for (let offset = 0, previous = -1; offset < size && offset !== previous; ) {
      const chunk = readChunk(home, name, offset, size);
      [previous, offset] = [offset, chunk.end];
      removed += chunk.records.filter(({ type }) => type === 'receipt').length;
      for (const record of chunk.records)
        if (record.type === 'survey' || record.type === 'acceptance') kept += `\n${JSON.stringify(record)}\n`;
    }
    if (kept === '') rmSync(home.path('journal', name));
    else writeAtomically(home.path('journal', name), kept);
  }
  return removed;
}

/** Undefined for a blank or torn line. */
function parseRecord(line: string, file: string): JournalRecord | undefined {
  if (!line.startsWith('{')) return undefined;
  let record: { v?: unknown; time?: unknown };
  try {
    record = JSON.parse(line);
  } catch {
    return undefined;
  }
  if (typeof record.v === 'number' && record.v > FORMAT_VERSION) {
    throw new UserError(`The journal file ${file} was written by a newer hol-guard. Upgrade to read it.`);
  }
  return record.v === FORMAT_VERSION && typeof record.time === 'string' ? (record as JournalRecord) : undefined;
}
