import { matchAt } from '../../cursor.ts';
import { baseName } from '../../paths/resolve.ts';
import { isSecretFileName } from '../../paths/secret-files.ts';
import type { Detector } from '../span.ts';
import { secretsOnLine } from './secret-lines.ts';

const NEW_FILE_HEADER = /^--- (?:a\/)?([^\t\r\n]+).*\r?\n\+\+\+ (?:b\/)?([^\t\r\n]+).*\r?\n/gm;
const HUNK_LINE = /(?!--- .*\r?\n\+\+\+ )([-+ ]|@@|\\)(.*)\r?\n?/y;

/** Finds the values in a diff of a secret file, the old ones too, which the file no longer holds. */
export const secretFileDiffs: Detector = (text, spans) => {
  if (!text.includes('\n+++ ')) return;
  for (const { 0: header, 1: oldPath = '', 2: newPath = '', index } of text.matchAll(NEW_FILE_HEADER)) {
    if (!isSecretFileName(baseName(oldPath)) && !isSecretFileName(baseName(newPath))) continue;
    for (
      let line = matchAt(text, HUNK_LINE, index + header.length);
      line;
      line = matchAt(text, HUNK_LINE, line.index + line[0].length)
    ) {
      const [, mark = '', content = ''] = line;
      // Git repeats an earlier line after a hunk's numbers.
      const skipped = mark === '@@' ? content.indexOf('@@') + '@@'.length : 0;
      const offset = line.index + mark.length + skipped;
      const secrets = mark === '\\' ? [] : secretsOnLine(content.slice(skipped));
      for (const { start, end } of secrets) spans.push({ start: offset + start, end: offset + end, kind: 'secret' });
    }
  }
};
