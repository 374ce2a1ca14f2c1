import { decodedText } from '../../engine/redact/base64.ts';
import { findSecrets } from '../../engine/redact/find.ts';
import { isDevelopmentValue } from '../../engine/redact/known/development-values.ts';
import { MIN_KNOWN_LENGTH } from '../../engine/redact/known/encodings.ts';
import type { Found } from '../../engine/redact/redactor.ts';
import { LocalDisk } from '../../system/disk.ts';
import type { Guard } from '../guard.ts';
import { filesReadIn, notedPaths, notePaths } from './session-notes.ts';

// A secret that was masked in a compose file or a manifest is printed bare by the next `yq` or stack trace. So a session
// notes which of the files that it read hold secrets, and their values count as known.

const MAX_FILE_BYTES = 128 * 1024;
/** Of the files that were read last, and of those that are noted. */
const MAX_FILES = 20;
/** Letters alone may be a word that other text has too. */
const IS_DISTINCTIVE = /^\S*[^\p{L}\s_.-]\S*$/u;
const BASE64 = /^(?:[A-Za-z\d+/]{4})+(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** Notes those of the files just read that hold one of the secrets of an output. */
export function noteHoldingFiles(guard: Guard, session: string | undefined, masked: readonly Found[]): void {
  const values = masked.filter(isWorthKnowing).map(({ value }) => value);
  if (!session || values.length === 0) return;
  const noted = notedPaths(guard, 'holding', session);
  const candidates = filesReadIn(guard, session).slice(0, MAX_FILES);
  const holding = candidates.filter((path) => {
    const text = noted.includes(path) || guard.knownSecrets.files.has(path) ? '' : textOf(path);
    return values.some((value) => text.includes(value));
  });
  notePaths(guard, 'holding', session, holding);
}

export function learnHoldingFiles(guard: Guard, session: string | undefined): void {
  for (const text of notedPaths(guard, 'holding', session).slice(0, MAX_FILES).map(textOf)) {
    for (const { start, end, kind } of findSecrets(text)) {
      const written = text.slice(start, end);
      const decoded = BASE64.test(written) ? decodedText(written)?.trim() : undefined;
      for (const value of decoded ? [written, decoded] : [written])
        if (isWorthKnowing({ kind, value })) guard.knownSecrets.add(value, kind);
    }
  }
}

function isWorthKnowing({ kind, value }: Found): boolean {
  // A key of a vendor's shape, or a private key, is found wherever it stands.
  const needsName = kind === 'password' || kind === 'secret' || kind === 'authorization';
  return needsName && value.length >= MIN_KNOWN_LENGTH && IS_DISTINCTIVE.test(value) && !isDevelopmentValue(value);
}

function textOf(path: string): string {
  return new LocalDisk().readText(path, MAX_FILE_BYTES) ?? '';
}
