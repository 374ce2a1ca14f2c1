import { writeSync } from 'node:fs';

/** Repeats a read or write until a non-blocking descriptor is ready. Windows reports the end of a pipe as an error. */
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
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
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}
