import { decoded, encoded } from '../interpreter/encoding.ts';
import { decodeEscapes } from '../interpreter/format.ts';
import { derivedFrom, isLiteral, withOrigin, withText } from '../interpreter/value.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';

/** As many characters as ASCII has; no more of a set or a range is worked out. */
const MAX_SET_LENGTH = 128;
const ROT13_SET = /n-za-m/i;

const base64: Handler = (invocation, options, files) => {
  const input = invocation.input([...files, ...options.values('--input')]);
  const encoding = invocation.name.endsWith('base64') || options.has('--base64') ? 'base64' : undefined;
  const result = options.has('-d -D --decode') ? decoded(input, encoding) : encoded(input, 'base64');
  invocation.output(options.value('-o --output'), result);
};

const xxd: Handler = (invocation, options, [file, destination]) => {
  const input = invocation.input(file ? [file] : []);
  const isReversing = options.given.some(({ name }) => name.startsWith('-r'));
  invocation.output(destination, isReversing ? decoded(input, 'hex') : encoded(input, 'hex'));
};

/** The characters of a set of `tr`, such as `a-z`. */
function expandRanges(set: string): string[] {
  const expand = (_range: string, low: string, high: string): string => {
    const length = Math.max(Math.min(high.charCodeAt(0) - low.charCodeAt(0) + 1, MAX_SET_LENGTH), 0);
    return String.fromCharCode(...Array.from({ length }, (_, step) => low.charCodeAt(0) + step));
  };
  return [...decodeEscapes(set.slice(0, MAX_SET_LENGTH)).replace(/(.)-(.)/g, expand)];
}

const translate: Handler = (invocation, options, [from, to, surplus]) => {
  const input = invocation.stdin;
  if (!isLiteral(input) || !from || surplus || options.has('-c -C -s') || from.text.includes('[:')) {
    invocation.print(derivedFrom(input));
    return;
  }
  const replacements = options.has('-d') ? [''] : expandRanges(to?.text ?? '');
  const table = new Map(
    expandRanges(from.text).map((each, at) => [each, replacements[at] ?? replacements.at(-1) ?? '']),
  );
  const result = withText(input, Array.from(input.text, (each) => table.get(each) ?? each).join(''));
  const isCipher = ROT13_SET.test(from.text + to?.text);
  invocation.print(isCipher ? withOrigin(result, { kind: 'decoded', name: 'ROT13' }) : result);
};

const reverse: Handler = (invocation, _options, files) => {
  const input = invocation.input(files);
  const text = input.text.replace(/.+/g, (line) => [...line].reverse().join(''));
  invocation.print(withOrigin(withText(input, text), { kind: 'decoded', name: 'reversed text' }));
};

export const ENCODING_PROGRAMS: ProgramTable = {
  'base64 gbase64 base32 basenc': program(
    { valued: '-w --wrap -b --input -o --output', abbreviates: '--decode' },
    base64,
  ),
  'uudecode uuencode': program({}, (invocation, _options, files) =>
    invocation.print(decoded(invocation.input(files.slice(0, 1)))),
  ),
  xxd: program({ valued: '-c -g -l -s', noClusters: true }, xxd),
  tr: program({ flags: '-c -C -d -s -t -u --complement --delete --squeeze-repeats --truncate-set1' }, translate),
  rev: program({}, reverse),
};
