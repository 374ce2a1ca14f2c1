import { matchAt } from '../../cursor.ts';
import { lazy } from '../../lazy.ts';
import { words } from '../../word-lists.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { isPlaceholder } from '../placeholders.ts';
import { type Span, startsWord } from '../span.ts';
import { FORMATS } from './formats.ts';

/** Bounding every format is what lets a stream release text. */
const LONGEST_BODY = 6000;
/** AWS's secret key has no prefix, but stands beside its access key in a downloaded CSV file. */
const AWS_SECRET = /[ \t,;:|"']{1,8}([A-Za-z0-9+/]{40})(?![\w+/=])/y;

interface Shape {
  readonly kind: string;
  readonly prefix: string;
  readonly body: () => RegExp;
}

/** Shapes are looked up by this many characters, which even the shortest prefix has. */
const KEY_LENGTH = 3;

const allPrefixes = lazy(() => words(FORMATS.map(({ prefixes }) => prefixes).join(' ')));

const shapesByStart = lazy(() => {
  const shapes = new Map<string, Shape[]>();
  for (const { kind, prefixes, body } of FORMATS) {
    const pattern = lazy(() => new RegExp(`${body.replaceAll(',}', `,${LONGEST_BODY}}`)}(?![A-Za-z0-9])`, 'y'));
    for (const prefix of words(prefixes)) {
      const start = prefix.slice(0, KEY_LENGTH);
      shapes.set(start, [...(shapes.get(start) ?? []), { kind, prefix, body: pattern }]);
    }
  }
  return shapes;
});

export const vendorKeys: KeywordReader = { keywords: allPrefixes, read: readKey };

/** Returns the end of the key that starts at `start`, if one does. */
function readKey(text: string, start: number, spans: Span[]): number | undefined {
  const shapes = shapesByStart().get(text.slice(start, start + KEY_LENGTH));
  if (!shapes || !startsWord(text, start)) return undefined;
  for (const { kind, prefix, body } of shapes) {
    const rest = text.startsWith(prefix, start) ? matchAt(text, body(), start + prefix.length)?.[0] : undefined;
    if (rest === undefined) continue;
    const end = start + prefix.length + rest.length;
    // Words joined by dashes (`sk-learn-classifiers-…`) have neither digits nor capitals.
    if (/[\dA-Z]/.test(rest) && !isPlaceholder(rest)) spans.push({ start, end, kind });
    const [pair, secret = ''] = (kind === 'aws-access-key' && matchAt(text, AWS_SECRET, end)) || [];
    if (pair && !isPlaceholder(secret))
      spans.push({ start: end + pair.length - secret.length, end: end + pair.length, kind: 'aws-secret-key' });
    return end;
  }
  return undefined;
}
