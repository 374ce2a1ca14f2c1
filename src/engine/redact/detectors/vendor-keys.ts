import { lazy } from '../../../model/lazy.ts';
import { matchAt } from '../../cursor.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { isPlaceholder } from '../placeholders.ts';
import type { Span } from '../span.ts';
import { startsWord } from '../text-search.ts';
import { type Companion, FORMATS, type Format } from './formats.ts';

/** Bounding every format is what lets a stream release text. */
const LONGEST_BODY = 6000;
/** Prefixes are looked up by this many characters, which even the shortest has. */
const LOOKUP_LENGTH = 3;
/** Words joined by dashes, as in `sk-learn-classifiers-…`, have none. */
const DIGIT_OR_CAPITAL = /[\dA-Z]/;

interface Candidate {
  readonly format: Format;
  readonly prefix: string;
  readonly body: () => RegExp;
}

const allPrefixes = lazy(() => FORMATS.flatMap(({ prefixes }) => prefixes));

const candidatesByStart = lazy(() => {
  const candidates = new Map<string, Candidate[]>();
  for (const format of FORMATS) {
    const body = lazy(() => patternOf(format));
    for (const prefix of format.prefixes) {
      const start = prefix.slice(0, LOOKUP_LENGTH);
      candidates.set(start, [...(candidates.get(start) ?? []), { format, prefix, body }]);
    }
  }
  return candidates;
});

/** A key ends where its word does. An open range such as `{20,}` gets an upper limit. */
function patternOf({ body }: Format): RegExp {
  const bounded = body.replaceAll(',}', `,${LONGEST_BODY}}`);
  return new RegExp(`${bounded}(?![A-Za-z0-9])`, 'y');
}

export const vendorKeys: KeywordReader = { keywords: allPrefixes, read: readKey };

/** Returns the end of the key that starts at `start`, if one does. */
function readKey(text: string, start: number, spans: Span[]): number | undefined {
  const candidates = candidatesByStart().get(text.slice(start, start + LOOKUP_LENGTH));
  if (!candidates || !startsWord(text, start)) return undefined;
  for (const { format, prefix, body } of candidates) {
    if (!text.startsWith(prefix, start)) continue;
    const rest = matchAt(text, body(), start + prefix.length)?.[0];
    if (rest === undefined) continue;
    const end = start + prefix.length + rest.length;
    if (DIGIT_OR_CAPITAL.test(rest) && !isPlaceholder(rest)) spans.push({ start, end, kind: format.kind });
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
