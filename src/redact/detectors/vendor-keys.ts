import { lazy, words } from '../../text/lists.ts';
import { isPlaceholder } from '../placeholders.ts';
import { type Detector, matchAt, mayHold, scan, startsWord } from '../span.ts';
import { FORMATS } from './formats.ts';

/** Formats are found by the first characters of their prefix, which keeps the search pattern small. */
const TRIGGER_LENGTH = 4;

/** Bounding every format is what lets a stream release text. */
const LONGEST_BODY = 6000;
/** AWS's secret key has no prefix, but stands beside its access key in a downloaded CSV file. */
const AWS_SECRET = /[ \t,;:|"']{1,8}([A-Za-z0-9+/]{40})(?![\w+/=])/y;

interface Shape {
  readonly kind: string;
  readonly prefix: string;
  readonly body: () => RegExp;
}

const table = lazy(() => {
  const shapes: Shape[] = FORMATS.flatMap(({ kind, prefixes, body }) => {
    const pattern = lazy(() => new RegExp(`${body.replaceAll(',}', `,${LONGEST_BODY}}`)}(?![A-Za-z0-9])`, 'y'));
    return words(prefixes).map((prefix) => ({ kind, prefix, body: pattern }));
  });
  const triggers = new Set(shapes.map(({ prefix }) => prefix.slice(0, TRIGGER_LENGTH).replaceAll('.', '\\.')));
  return { shapes, trigger: new RegExp([...triggers].join('|'), 'g') };
});

const allPrefixes = lazy(() => words(FORMATS.map(({ prefixes }) => prefixes.toLowerCase()).join(' ')));

export const vendorKeys: Detector = (text, spans) => {
  if (!mayHold(text, allPrefixes())) return;
  const { shapes, trigger } = table();
  scan(text, trigger, ({ index: start }) => {
    if (!startsWord(text, start)) return undefined;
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
  });
};
