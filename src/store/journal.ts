import { closeSync, existsSync, openSync, readSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { parseIfJson } from '../formats/json.ts';
import { UserError } from '../model/errors.ts';
import { FORMAT_VERSION, isFromLaterFormat, JournalRecord } from '../model/records.ts';
import type { Journal } from '../model/stores.ts';
import { writeAtomically } from '../system/atomic-write.ts';
import { now } from '../system/clock.ts';
import { makePrivateFolder, namesIn, PRIVATE_FILE } from '../system/files.ts';

const FILE_NAME = /^\d{4}-\d\d-\d\d\.jsonl$/;
const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

/** A stretch of one journal file, in bytes. */
export interface Stretch {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

/** The journal as a folder with one file of JSON lines for each UTC day. */
export class JournalFiles implements Journal {
  constructor(private readonly folder: string) {}

  /** One write, so that records from many processes never mix. */
  append(record: JournalRecord): void {
    if (!existsSync(this.folder)) makePrivateFolder(this.folder);
    const line = Buffer.from(lineOf(record));
    const descriptor = openSync(join(this.folder, `${dayOf(record.time)}.jsonl`), 'a', PRIVATE_FILE);
    try {
      if (writeSync(descriptor, line) < line.length) throw new Error('the disk is full');
    } finally {
      closeSync(descriptor);
    }
  }

  prune(before: string): number {
    // Today's file may be being written.
    const firstKept = dayOf(before < now() ? before : now());
    let removed = 0;
    for (const [file, size] of this.sizes()) {
      if (file >= firstKept) break;
      let kept = '';
      for (const { records } of this.chunks({ file, start: 0, end: size })) {
        removed += records.filter(({ type }) => type === 'receipt').length;
        kept += records.filter(isInventoryRecord).map(lineOf).join('');
      }
      if (kept === '') rmSync(join(this.folder, file));
      else writeAtomically(join(this.folder, file), kept);
    }
    return removed;
  }

  /** Each file's size by its name, oldest first. */
  sizes(): Map<string, number> {
    const files = namesIn(this.folder).filter((name) => FILE_NAME.test(name));
    // A file can be pruned between the listing and the look at it.
    const sizeOf = (file: string): number => statSync(`${this.folder}/${file}`, { throwIfNoEntry: false })?.size ?? 0;
    return new Map(files.sort().map((file) => [file, sizeOf(file)]));
  }

  hasWholeLine(stretch: Stretch): boolean {
    return !this.wholeLines(stretch).next().done;
  }

  /** The records in a stretch, some at a time, each lot with the position after it. */
  *chunks(stretch: Stretch): Generator<{ records: JournalRecord[]; end: number }> {
    for (const { bytes, end } of this.wholeLines(stretch)) {
      const lines = bytes.toString('utf8').split('\n');
      yield { records: lines.flatMap((line) => parseRecord(line, stretch.file) ?? []), end };
    }
  }

  /** A line that is still being written is left for later. */
  private *wholeLines({ file, start, end }: Stretch): Generator<{ bytes: Buffer; end: number }> {
    let offset = start;
    let length = CHUNK_BYTES;
    while (offset < end) {
      const bytes = bytesAt(join(this.folder, file), offset, Math.min(length, end - offset));
      const wholeLength = bytes.lastIndexOf(NEWLINE) + 1;
      if (wholeLength > 0) {
        offset += wholeLength;
        length = CHUNK_BYTES;
        yield { bytes: bytes.subarray(0, wholeLength), end: offset };
      } else if (offset + length < end) length *= 2;
      else return;
    }
  }
}

/** The leading newline closes any line that a killed writer left torn. */
export function lineOf(record: JournalRecord): string {
  return `\n${JSON.stringify({ v: FORMAT_VERSION, ...record })}\n`;
}

function dayOf(time: string): string {
  return time.slice(0, 'YYYY-MM-DD'.length);
}

function isInventoryRecord({ type }: JournalRecord): boolean {
  return type === 'survey' || type === 'acceptance';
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

/** Undefined for a blank, torn or damaged line, since one such line must not keep the rest from being read. */
function parseRecord(line: string, file: string): JournalRecord | undefined {
  if (line.length <= 1) return undefined;
  const stored = parseIfJson(line);
  if (isFromLaterFormat(stored))
    throw new UserError(`The journal file ${file} was written by a newer hol-guard. Upgrade to read it.`);
  return JournalRecord.safeParse(stored).data;
}
