import { lazy } from '../../../model/lazy.ts';
import { matchAt } from '../../cursor.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { isPlaceholder } from '../placeholders.ts';
import type { Span } from '../span.ts';
import { startsWord } from '../text-search.ts';
import type { Companion, Format } from './formats/format.ts';
import { FORMATS } from './formats.ts';

/** Bounding every format is what lets a stream release text. */
const LONGEST_BODY = 6000;
/** Words joined by dashes, as in `sk-learn-classifiers-…`, have none. */
const DIGIT_OR_CAPITAL = /[\dA-Z]/;
/** What a vendor may have added since a format was written down: more of the same word, and long parts after dots. */
const EXTENSION = /[\w-]{0,500}(?:\.[\w-]{16,1000}){0,3}/y;

interface Candidate {
  readonly format: Format;
  readonly prefix: string;
  readonly body: () => RegExp;
  readonly lead: (() => RegExp) | undefined;
}

const allPrefixes = lazy(() => FORMATS.flatMap(({ prefixes }) => prefixes));

const candidatesByStart = lazy(() => {
  const candidates = new Map<number, Candidate[]>();
  for (const format of FORMATS) {
    const body = lazy(() => patternOf(format));
    const lead = format.lead ? lazy(() => new RegExp(`(?<=(${format.lead}))`, 'y')) : undefined;
    for (const prefix of format.prefixes) {
      const start = startAt(prefix, 0);
      candidates.set(start, [...(candidates.get(start) ?? []), { format, prefix, body, lead }]);
    }
  }
  return candidates;
});

/** Three characters, which even the shortest prefix has, as a number. Most look-ups find nothing, so none makes a string. */
function startAt(text: string, index: number): number {
  return (text.charCodeAt(index) << 16) ^ (text.charCodeAt(index + 1) << 8) ^ text.charCodeAt(index + 2);
}

/** A key ends where its word does. An open range such as `{20,}` gets an upper limit. */
function patternOf({ body }: Format): RegExp {
  const bounded = body.replaceAll(',}', `,${LONGEST_BODY}}`);
  return new RegExp(`${bounded}(?![A-Za-z0-9])`, 'y');
}

export const vendorKeys: KeywordReader = { keywords: allPrefixes, read: readKey };

/** Returns the end of the key whose prefix is at `at`, if there is one. */
function readKey(text: string, at: number, spans: Span[]): number | undefined {
  const candidates = candidatesByStart().get(startAt(text, at));
  if (!candidates) return undefined;
  for (const { format, prefix, body, lead } of candidates) {
    if (!text.startsWith(prefix, at)) continue;
    const before = lead ? matchAt(text, lead(), at)?.[1] : '';
    if (before === undefined || !startsWord(text, at - before.length)) continue;
    const after = matchAt(text, body(), at + prefix.length)?.[0];
    if (after === undefined) continue;
    const bodyEnd = at + prefix.length + after.length;
    const isKey = DIGIT_OR_CAPITAL.test(before + after) && !isPlaceholder(before + after);
    const extension = isKey ? matchAt(text, EXTENSION, bodyEnd)?.[0] : undefined;
    const end = bodyEnd + (extension?.length ?? 0);
    if (isKey) spans.push({ start: at - before.length, end, kind: format.kind });
    if (format.companion) readCompanion(text, end, format.companion, spans);
    return end;
  }
  return undefined;
}

function readCompanion(text: string, keyEnd: number, { kind, pattern }: Companion, spans: Span[]): void {
  const [match, secret] = matchAt(text, pattern, keyEnd) ?? [];
  if (!match || !secret || isPlaceholder(secret)) return;
  const end = keyEnd + match.length;
  spans.push({ start: end - secret.length, end, kind });
}
