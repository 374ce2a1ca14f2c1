import { readSync, writeSync } from 'node:fs';
import { errorCodeOf } from '../model/errors.ts';

/** Repeats a read or write until a non-blocking descriptor is ready. Windows reports the end of a pipe as an error. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const code = errorCodeOf(error);
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Writes all of a text. A reader that has gone away is not an error. */
export function writeAll(descriptor: number, text: string): void {
  if (text === '') return;
  const bytes = Buffer.from(text);
  try {
    for (let written = 0; written < bytes.length; ) written += whenReady(() => writeSync(descriptor, bytes, written));
  } catch (error) {
    if (errorCodeOf(error) !== 'EPIPE') throw error;
  }
}

const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

/** Reads a descriptor to its end, without the streams that would add to every call's time. */
export function readPayloadText(descriptor: number): string {
  let buffer = Buffer.allocUnsafeSlow(64 * 1024);
  let length = 0;
  for (;;) {
    if (length > MAX_PAYLOAD_BYTES) throw new Error(`the payload is over ${MAX_PAYLOAD_BYTES / 1024 / 1024} MB`);
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(length * 4, MAX_PAYLOAD_BYTES + 1));
    const count = whenReady(() => readSync(descriptor, buffer, length, buffer.length - length, null));
    if (count === 0) return buffer.toString('utf8', 0, length);
    length += count;
  }
}
