import { closeSync, existsSync, openSync, readdirSync, readSync, rmSync, statSync, writeSync } from 'node:fs';
import { parseIfJson } from '../formats/json.ts';
import { UserError } from '../model/errors.ts';
import { isJsonObject } from '../model/json.ts';
import { FORMAT_VERSION, isRecord, type JournalRecord } from '../model/records.ts';
import { now } from '../system/clock.ts';
import { makePrivateFolder, unlessMissing, writeAtomically } from '../system/files.ts';
import type { GuardHome } from './guard-home.ts';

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
  const line = Buffer.from(lineOf(record));
  const descriptor = openSync(`${folder}/${record.time.slice(0, 10)}.jsonl`, 'a', 0o600);
  try {
    if (writeSync(descriptor, line) < line.length) throw new Error('the disk is full');
  } finally {
    closeSync(descriptor);
  }
}

function lineOf(record: JournalRecord): string {
  return `\n${JSON.stringify({ v: FORMAT_VERSION, ...record })}\n`;
}

/** The journal's files, oldest first, with their sizes. */
export function journalFiles(home: GuardHome): Map<string, number> {
  const folder = home.path('journal');
  const names = unlessMissing(() => readdirSync(folder))?.filter((name) => FILE_NAME.test(name)) ?? [];
  // A file can be pruned between the listing and the look at it.
  const sizeOf = (name: string): number => statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.size ?? 0;
  return new Map(names.sort().map((name) => [name, sizeOf(name)]));
}

/** Reads a part of a file, some whole lines at a time. A line that is still being written is left for later. */
export function* wholeLinesOf(
  home: GuardHome,
  name: string,
  start: number,
  size: number,
): Generator<{ lines: Buffer; end: number }> {
  for (let offset = start, length = CHUNK_BYTES; offset < size; ) {
    const bytes = bytesAt(home.path('journal', name), offset, Math.min(length, size - offset));
    const whole = bytes.lastIndexOf(NEWLINE) + 1;
    if (whole === 0 && offset + length >= size) return;
    length = whole === 0 ? length * 2 : CHUNK_BYTES;
    if (whole === 0) continue;
    offset += whole;
    yield { lines: bytes.subarray(0, whole), end: offset };
  }
}

/** The records in those lines. */
export function* chunksOf(
  home: GuardHome,
  name: string,
  start: number,
  size: number,
): Generator<{ records: JournalRecord[]; end: number }> {
  for (const { lines, end } of wholeLinesOf(home, name, start, size)) {
    const texts = lines.toString('utf8').split('\n');
    yield { records: texts.flatMap((line) => parseRecord(line, name) ?? []), end };
  }
}

function bytesAt(path: string, offset: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  const descriptor = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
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
    for (const { records } of chunksOf(home, name, 0, size)) {
      removed += records.filter(({ type }) => type === 'receipt').length;
      for (const record of records)
        if (record.type === 'survey' || record.type === 'acceptance') kept += lineOf(record);
    }
    if (kept === '') rmSync(home.path('journal', name));
    else writeAtomically(home.path('journal', name), kept);
  }
  return removed;
}

/** Undefined for a blank, torn or damaged line. */
function parseRecord(line: string, file: string): JournalRecord | undefined {
  const record = line.length > 1 ? parseIfJson(line) : undefined;
  if (!isJsonObject(record)) return undefined;
  if (typeof record.v === 'number' && record.v > FORMAT_VERSION)
    throw new UserError(`The journal file ${file} was written by a newer hol-guard. Upgrade to read it.`);
  return isRecord(record) ? record : undefined;
}
