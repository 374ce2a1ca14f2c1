import { SOME_NAME } from '../../../interpreter/environment.ts';
import { COSTS } from '../../../interpreter/limits.ts';
import {
  concat,
  HARMLESS_SLICE,
  isLiteral,
  literal,
  mapText,
  originOf,
  unknown,
  type Value,
  withOrigin,
  withoutOrigins,
  withText,
} from '../../../interpreter/value.ts';
import { isKnown, UNKNOWN } from '../../../paths/resolve.ts';
import { across } from '../alternatives.ts';
import type { CodeEnvironment, FunctionReader, KnownFunction } from '../code-environment.ts';
import type { CodeValue } from '../code-value.ts';
import {
  boundedList,
  fromValue,
  isNothing,
  listOf,
  madeFrom,
  OPAQUE,
  PARSED_LANGUAGES,
  partOf,
  SERIALISED,
  valuesOf,
} from '../code-value.ts';
import { interleave } from '../syntax/strings.ts';
import { sameAsArgument } from './values.ts';

/** `%s`, `%(name)s` and `%%`, with any flags and width. */
const PERCENT_FIELD = /%(?:\((\w+)\))?[-+ #\d.]{0,12}([a-zA-Z%])/g;
/** `{}`, `{0}` or `{name}` with any attribute or format, or a doubled brace. */
const BRACE_FIELD = /\{\{|\}\}|\{(\w*)([.[])?[^{}]{0,40}\}/g;
const MAX_CHARACTER_CODE = 0xffff;

/** `pick` gives the value of a field, or the text that it stands for. */
function fill(
  environment: CodeEnvironment,
  template: CodeValue,
  field: RegExp,
  pick: (match: RegExpExecArray) => CodeValue | string,
): CodeValue {
  const { text } = template.value;
  environment.spend(text.length * COSTS.formatCharacter);
  const parts = [fromValue(withText(template.value, ''))];
  let end = 0;
  for (const match of text.matchAll(field)) {
    const picked = pick(match);
    parts.push(fromValue(literal(text.slice(end, match.index))));
    parts.push(typeof picked === 'string' ? fromValue(literal(picked)) : picked);
    end = match.index + match[0].length;
  }
  return across([...parts, fromValue(literal(text.slice(end)))], (picked) => {
    const filled = concat(valuesOf(picked));
    environment.spend(filled.text.length + picked.length * COSTS.codeListMember);
    return fromValue(filled);
  });
}

/** Python's `template % values`. */
export function percentFormat(environment: CodeEnvironment, template: CodeValue, values: CodeValue): CodeValue {
  if (!template.value.text.includes('%')) return madeFrom(template, values);
  let used = 0;
  return fill(environment, template, PERCENT_FIELD, ([, name, conversion]) => {
    if (conversion === '%') return '%';
    return (name ? values.fields?.get(name) : (values.items ?? [values])[used++]) ?? madeFrom(values);
  });
}

const braceFormat: FunctionReader = ({ environment, receiver, args, option }) => {
  if (!receiver?.value.text.includes('{')) return receiver && madeFrom(receiver, listOf(args));
  let used = 0;
  return fill(environment, receiver, BRACE_FIELD, ([written, name, attribute]) => {
    if (name === undefined) return written.charAt(0);
    const found = /^\d*$/.test(name) ? args[name === '' ? used++ : Number(name)] : option(name);
    return found && !attribute ? found : madeFrom(found);
  });
};

/** A method of a text that is known in full. */
function onLiteral(change: (text: string, args: readonly string[]) => string | undefined): FunctionReader {
  return ({ environment, receiver, args }) => {
    if (!receiver || !isLiteral(receiver.value) || !args.every(({ value }) => isLiteral(value))) return undefined;
    const texts = args.map(({ value }) => value.text);
    environment.spend(receiver.value.text.length * Math.max(1, texts[1]?.length ?? 0));
    const text = change(receiver.value.text, texts);
    return text === undefined ? undefined : fromValue(withText(receiver.value, text));
  };
}

/** An index as a number, undefined where it is left out, and NaN where it is unknown. */
function boundOf(bound: CodeValue | undefined): number | undefined {
  return !bound || isNothing(bound) ? undefined : Number(bound.value.text);
}

const slice: FunctionReader = ({ environment, receiver, args }) => {
  if (!receiver) return undefined;
  const [from, to, step] = args.map(boundOf);
  const { items, value } = receiver;
  environment.spend((items?.length ?? 0) * COSTS.codeListMember + value.text.length);
  const isReversal = step === -1 && from === undefined && to === undefined;
  if (isReversal && items) return listOf(items.toReversed());
  if (isReversal && isLiteral(value)) return fromValue(mapText(value, (text) => [...text].reverse().join('')));
  if (Number.isNaN(from) || Number.isNaN(to) || step !== undefined) return items ? receiver : madeFrom(receiver);
  if (items) return { ...listOf(items.slice(from, to)), name: receiver.name };
  if (isKnown(value.text)) return fromValue(mapText(value, (text) => text.slice(from, to)));
  const length = (to ?? 0) - (from ?? 0);
  const isGlimpse = length > 0 && length <= HARMLESS_SLICE;
  return isGlimpse ? fromValue(withoutOrigins(unknown(value.origins), 'token')) : madeFrom(receiver);
};

const splitAtSeparator: FunctionReader = ({ environment, receiver, args: [separator] }) => {
  // What stands before the sign in a line of settings is only a name.
  if (receiver && separator?.value.text === '=' && originOf(receiver.value, 'config', 'environment'))
    return listOf([OPAQUE, partOf(receiver)]);
  if (!receiver || !isLiteral(receiver.value) || !isLiteral(separator?.value)) return undefined;
  const pieces = receiver.value.text.split(separator.value.text);
  environment.spend(receiver.value.text.length + pieces.length * COSTS.codeListMember);
  return boundedList(pieces.map((piece) => fromValue(withText(receiver.value, piece))));
};

/** `shlex.split` removes quotes, so the shell's own reader does the splitting. */
const splitAsShell: FunctionReader = ({ environment, args: [line] }) => {
  if (!line) return undefined;
  environment.spend(line.value.text.length * COSTS.formatCharacter);
  const words = line.value.text.match(/(?:"[^"]*"?|'[^']*'?|[^\s"'])+/g) ?? [];
  return boundedList(
    words.map((word) => fromValue(withText(line.value, word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2')))),
  );
};

/** One word of a shell's command line. A pattern stands for the names that it selects, so it stays bare. */
export function asShellWord(value: Value): Value {
  return value.glob ? value : mapText(value, (text) => `'${text.replaceAll("'", "'\\''")}'`);
}

const quote: FunctionReader = ({ environment, args: [word] }) => {
  environment.spend((word?.value.text.length ?? 0) * COSTS.formatCharacter);
  return word && fromValue(asShellWord(word.value));
};

const joinList: FunctionReader = ({ environment, receiver, args: [first] }) => {
  const [list, separator] = environment.language === 'python' ? [first, receiver] : [receiver, first];
  if (!list?.items) return isLiteral(list?.value) && environment.language === 'python' ? list : undefined;
  const between = separator?.value.text ?? ',';
  return across(list.items, (items) => {
    const joined = concat(valuesOf(items), between);
    environment.spend(joined.text.length + items.length * COSTS.codeListMember);
    return fromValue(joined);
  });
};

const concatenate: FunctionReader = ({ environment, receiver, args }) => {
  if (!receiver || receiver.items || !isLiteral(receiver.value)) return undefined;
  const joined = concat(valuesOf([receiver, ...args]));
  environment.spend(joined.text.length);
  return fromValue(joined);
};

/** Text spelled in character codes counts as decoded. */
const fromCodes: FunctionReader = ({ args }) => {
  const codes = args.flatMap((arg) => arg.items ?? [arg]).map(({ value }) => Number(value.text));
  if (!codes.every((code) => code > 0 && code <= MAX_CHARACTER_CODE)) return undefined;
  const text = literal(codes.map((code) => String.fromCharCode(code)).join(''));
  return fromValue(codes.length > 1 ? withOrigin(text, { kind: 'decoded', name: 'character codes' }) : text);
};

/** The text of a tagged template, as if it had no tag. */
export function templateText([texts, ...values]: readonly CodeValue[], embed = ({ value }: CodeValue) => value): Value {
  return concat(interleave(valuesOf(texts?.items ?? []), values.map(embed)));
}

const untagged: FunctionReader = ({ environment, args }) => {
  const text = templateText(args);
  environment.spend(text.text.length);
  return fromValue(text);
};

const reversedText: FunctionReader = ({ args: [subject] }) => {
  if (subject?.items) return listOf(subject.items.toReversed());
  if (!subject || !isKnown(subject.value.text) || subject.value.glob) return subject;
  return fromValue(mapText(subject.value, (text) => [...text].reverse().join('')));
};

const content: FunctionReader = ({ receiver }) => receiver && { value: receiver.value };
/** Serialised fields are still the same fields, to whatever sends them. */
const serialised: FunctionReader = ({ args: [first] }) =>
  first?.fields && !first.isInstance ? { ...first, name: SERIALISED } : undefined;
const pathText: FunctionReader = ({ args: [first] }) =>
  first && (first.items ? madeFrom(first) : { value: first.value });
const masked: FunctionReader = ({ receiver, args }) =>
  args.some(({ value }) => /^(?:\*+|\[?redacted\]?)$/i.test(value.text.replace(UNKNOWN, ''))) && receiver
    ? OPAQUE
    : undefined;

/** How Python and JavaScript build texts. */
export const TEXT_FUNCTIONS: readonly KnownFunction[] = [
  { languages: ['python'], onAnyOwner: ['format', 'format_map'], read: braceFormat },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['replace', 'replaceAll', 'sub'], read: masked },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['replace', 'replaceAll'],
    read: onLiteral((text, [old, added]) => (old && added !== undefined ? text.split(old).join(added) : undefined)),
  },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['lower', 'toLowerCase'], read: onLiteral((text) => text.toLowerCase()) },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['upper', 'toUpperCase'], read: onLiteral((text) => text.toUpperCase()) },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['strip', 'trim'], read: onLiteral((text) => text.trim()) },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['slice', 'substring'], read: slice },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['split'], read: splitAtSeparator },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['join'], read: joinList },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['concat'], read: concatenate },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['read', 'text', 'rstrip', 'lstrip', 'trimEnd', 'trimStart'],
    read: content,
  },
  { languages: PARSED_LANGUAGES, names: ['str', 'String'], read: pathText },
  {
    languages: PARSED_LANGUAGES,
    names: ['json.dumps', 'JSON.stringify', 'parse.urlencode', 'URLSearchParams'],
    read: serialised,
  },
  { languages: ['python'], names: ['shlex.split'], read: splitAsShell },
  { languages: ['python'], names: ['shlex.quote', 'pipes.quote'], read: quote },
  { languages: ['python'], names: ['textwrap.dedent', 'compile'], read: sameAsArgument },
  {
    languages: PARSED_LANGUAGES,
    names: ['chr', 'bytes', 'String.fromCharCode', 'String.fromCodePoint'],
    read: fromCodes,
  },
  {
    languages: PARSED_LANGUAGES,
    names: ['Date.now', 'Math.random', 'time.time', 'os.getpid', 'random.randint'],
    onAnyOwner: ['uuid4', 'randomUUID', 'token_hex'],
    read: () => fromValue(literal(SOME_NAME)),
  },
  { languages: ['python'], names: ['reversed'], read: reversedText },
  { languages: ['javascript'], names: ['String.raw', 'dedent'], read: untagged },
  {
    languages: PARSED_LANGUAGES,
    names: ['type', 'isinstance', 'hasattr', 'any', 'all', 'sum', 'Number', 'float', 'range'],
    onAnyOwner: [
      'endswith',
      'endsWith',
      'test',
      'has',
      'count',
      'indexOf',
      'isfile',
      'isdir',
      'is_file',
      'is_dir',
      'getsize',
      'stat',
      'statSync',
    ],
    read: () => OPAQUE,
  },
];
