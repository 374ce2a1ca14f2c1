import { matchAt } from '../../cursor.ts';
import { oneOf } from '../../word-lists.ts';
import { isInCapitals, type Meaning } from '../field-names.ts';
import { afterSpace, type Line, lineStartedAt } from '../lines.ts';
import type { Range, Span } from '../span.ts';
import { isScrambled, looksLikeCode, type ValueForm } from './field-values.ts';
import { addBlockScalar, addSecret, quotedAt, restOfLine, startsBlockScalar, type Value } from './values.ts';

/** The name of a secret, where it stands in a text. */
export interface Name extends Range {
  readonly text: string;
  readonly meaning: Meaning;
  /** The end of what stands before it on its line. */
  readonly before: string;
}

/** Adds the secret that starts at `at`, if one does, and returns its end. */
type ValueReader = (text: string, at: number, name: Name, spans: Span[]) => number | undefined;

/** What may stand between a name and its value. The first that fits decides how the value is read. */
const SEPARATORS: readonly (readonly [separator: RegExp, read: ValueReader])[] = [
  [/(?:: ?[\w&'[\]. ]{2,24}| string|\[\d*\]) ?= ?(?=[bru]?["'`])/y, readString], // a declaration with a type
  [/\\?["']?\]?[ \t]{0,40}(?::{1,3}=|=>|[?+.]=|[:=](?![:=~>]))[ \t]{0,40}/y, readAssigned],
  [/(?:["'][\])])? ?(?:\|\||\?\?)=? ?(?=["'])/y, readString], // a default value
  [
    / (?:is set to|(?:is \w{1,12} )?for [^\s:]{1,64}(?: [^\s:]{1,64})?(?: is|:)|is|was|set to|\d{1,2}:|\(\w{1,12}\):):? +/y,
    readProse,
  ],
  [/["']?(?: [\w:]{1,30}="[^"\n]{0,60}"){0,4}>(?:<!\[CDATA\[)?/y, readElement],
  [/<\/key>/y, readPropertyList],
  [/["'], ?(?=["'])/y, readNextArgument],
  [/\( ?(?=["'])/y, readSetterArgument],
  [/`? {0,60}[|│] {0,60}`?/y, readNextCell],
  [/[ \t]{1,60}|,/y, readNextWord],
];

/** Adds the secret that follows a name on its line, and returns its end. */
export function readValueAfter(text: string, name: Name, spans: Span[]): number | undefined {
  for (const [separator, read] of SEPARATORS) {
    const written = matchAt(text, separator, name.end)?.[0];
    if (written !== undefined) return read(text, name.end + written.length, name, spans);
  }
  return undefined;
}

/** An `=` is part of a value as padding or punctuation, but a row of them is a row of fields. */
const BARE_VALUE = /={0,3}(?:[^\s"'`,;&<>=\\，。；、）]{1,1024}={0,3}){1,6}/y;
/** The rest of a Markdown link, or the punctuation of the sentence around a value. */
const AFTER_BARE_VALUE = /\)\]\(.*|[.:)\]}]{1,4}$/;
/** Up to white space or the end of a string, with any punctuation that does not start the next field. */
const WORD = /(?:(?![;&,][\w .-]{1,40}=|[;,]\s|&&|\\[nr"])[^\s"'`]){1,4096}/y;
const ENDS_LIKE_CODE = /[,;{([]$/;

function readString(text: string, at: number, { meaning }: Name, spans: Span[]): number | undefined {
  return addSecret(quotedAt(text, at), meaning, 'quoted', spans);
}

function readBare(text: string, at: number, { meaning }: Name, spans: Span[]): number | undefined {
  const written = matchAt(text, BARE_VALUE, at)?.[0];
  if (written === undefined || looksLikeCode(written)) return undefined;
  return addSecret({ start: at, text: written.replace(AFTER_BARE_VALUE, '') }, meaning, 'bare', spans);
}

function readProse(text: string, at: number, name: Name, spans: Span[]): number | undefined {
  return readString(text, at, name, spans) ?? readBare(text, at, name, spans);
}

function wordAt(text: string, start: number): Value {
  const word = matchAt(text, WORD, start)?.[0] ?? '';
  return { start, text: word.replace(/[([{]/.test(word) ? /[;,]$/ : /[;,.)\]}]{1,4}$/, '') };
}

/** What `git diff --word-diff` prints for a changed value. */
const WORD_DIFF = /\[-(\S{1,1024}?)-\]\{\+(\S{1,1024}?)\+\}/y;
/** What `terraform plan` prints between an old value and a new one, after the closing quote. */
const CHANGED_TO = /" [-=]> /y;
/** A connection string, in which only a semicolon ends a value. */
const IN_CONNECTION_STRING = /\w=[^;=]{0,80};\s?(?:\w+ )?$/;
const CONNECTION_VALUE = /\{([^}\n]{0,200}[;\d][^}\n]{0,200})\}|[^;"'\s<\\]{1,512}/y;

function readAssigned(text: string, at: number, name: Name, spans: Span[]): number | undefined {
  const { meaning } = name;
  const separator = text.slice(name.end, at);
  const isVariable = separator === '=' && isInCapitals(name.text);
  const quoted = text.startsWith('"" ', at) ? { start: at + 1, text: '' } : quotedAt(text, at);
  if (quoted) {
    const end = addSecret(quoted, meaning, isVariable ? 'data' : 'quoted', spans);
    const arrow = matchAt(text, CHANGED_TO, quoted.start + quoted.text.length);
    return arrow ? readString(text, arrow.index + arrow[0].length, name, spans) : end;
  }
  const [, removed, added] = matchAt(text, WORD_DIFF, at) ?? [];
  if (removed && added) {
    addSecret({ start: at + '[-'.length, text: removed }, meaning, 'data', spans);
    return addSecret({ start: at + `[-${removed}-]{+`.length, text: added }, meaning, 'data', spans);
  }
  if (separator === '=' && IN_CONNECTION_STRING.test(name.before)) {
    const [written = '', braced] = matchAt(text, CONNECTION_VALUE, at) ?? [];
    if (!braced && looksLikeCode(written)) return undefined;
    return addSecret({ start: braced ? at + 1 : at, text: braced ?? written }, meaning, 'quoted', spans);
  }
  const line = settingLineOf(text, name);
  if (isVariable) return addSecret(variableAt(text, at, name, line), meaning, 'data', spans);
  if (isFlag(name)) return addSecret(wordAt(text, at), meaning, 'quoted', spans);
  if (line && startsBlockScalar(text, at)) {
    addBlockScalar(text, line, meaning, spans);
    return undefined;
  }
  const setting = line && restOfLine(text, at, line);
  if (setting && isScrambled(setting.text) && !/[,;]/.test(setting.text))
    return addSecret(setting, meaning, 'data', spans);
  if (!line || !setting || ENDS_LIKE_CODE.test(setting.text)) return readBare(text, at, name, spans);
  const form = continuesCode(text, line) ? 'bare' : formOfSetting(separator, name, line);
  const isWhole = !looksLikeCode(setting.text) && !/[;&]\w+=/.test(setting.text);
  return (isWhole ? addSecret(setting, meaning, form, spans) : undefined) ?? readBare(text, at, name, spans);
}

/** What else may open a line of a settings file: a keyword, a comment's mark, or the first parts of a dotted name. */
const BEFORE_SETTING = /(?:(?:export|ENV|ARG|set|#) |(?:[\w-]{1,30}\.){1,8})$/;

function settingLineOf(text: string, { start, before }: Name): Line | undefined {
  return lineStartedAt(text, start - (BEFORE_SETTING.exec(before)?.[0].length ?? 0));
}

/** The last member of an object has no comma after it, but the line before ends in one, or in the brace. */
function continuesCode(text: string, { lineStart }: Line): boolean {
  return /[,{(]\r?\n$/.test(text.slice(Math.max(lineStart - 3, 0), lineStart));
}

/** Code has `name = variable` too, but nearly always indented. */
function formOfSetting(separator: string, name: Name, { indent }: Line): ValueForm {
  if (separator.startsWith(': ')) return isInCapitals(name.text) ? 'quoted' : 'setting';
  return separator.trim() === '=' && indent <= 1 ? 'setting' : 'bare';
}

const isCommand = oneOf(`
  psql pg_dump pg_restore mysql mysqldump npm npx pnpm yarn node python python3 docker make go cargo bundle rails
  java mvn sh bash sudo env ssh sshpass curl git terraform restic borg`);
const PHRASE = /^[^\s=]+(?: [\p{L}\d][\p{L}\d'!?,.#@%*]*)+$/u;

/** A variable on a line of its own runs to the line's end, unless what follows its first word is a command. */
function variableAt(text: string, start: number, { before }: Name, line: Line | undefined): Value | undefined {
  // A string that ends here, as in `"PASSWORD=" + value`.
  if (/^["'] ?[+,)]/.test(text.slice(start, start + 3))) return undefined;
  if (!line) return /^\(\w*[,)]/.test(text.slice(start, start + 8)) ? undefined : wordAt(text, start);
  const rest = restOfLine(text, start, line);
  const isInString = /["']$/.test(before);
  const whole = isInString ? rest.text.replace(/["'],?$/, '') : rest.text;
  const [first = '', second] = whole.split(/\s/, 2);
  if (second !== undefined && PHRASE.test(whole) && !isCommand(second)) return { start, text: whole };
  // A string that goes on over further lines.
  if (/^["']/.test(first)) return { start: start + 1, text: whole.slice(1) };
  if (first.startsWith('`') || (line.indent > 1 && isArgument(whole))) return undefined;
  const isCutShort = (isInString && /["']/.test(first)) || /\\n|[;&,][A-Z_]{2,40}=|[;,]$/.test(first);
  return isCutShort ? wordAt(text, start) : { start, text: first };
}

/** `API_KEY=settings['key'],` among the arguments of a call. */
function isArgument(value: string): boolean {
  return /^[a-z_][\w.]*(?:[([].*[)\]],?|,)$/.test(value);
}

function isFlag({ text }: Name): boolean {
  return text.startsWith('-');
}

const ELEMENT_TEXT = /[^<\n]{1,4096}?(?=<\/|\]\]>)/y;
/** Its group is the text of an element that has a line to itself. */
const TEXT_ON_NEXT_LINE = /\r?\n[ \t]{0,80}([^<\s]{1,4096})(?=\r?\n|$)/y;
const BEFORE_ELEMENT = /<(?:\w+:)?$|<[\w:]+ (?:name|key)=["'][\w.:]*$/i;

function readElement(text: string, at: number, name: Name, spans: Span[]): number | undefined {
  if (!BEFORE_ELEMENT.test(name.before)) return undefined;
  const [line, alone] = matchAt(text, TEXT_ON_NEXT_LINE, at) ?? [];
  if (!line || !alone) return readElementText(text, at, name, spans);
  // A usage line may end in `<password>` too.
  const value = { start: at + line.length - alone.length, text: alone };
  return lineStartedAt(text, name.start - '<'.length) ? addSecret(value, name.meaning, 'bare', spans) : undefined;
}

function readPropertyList(text: string, at: number, name: Name, spans: Span[]): number | undefined {
  const tag = afterSpace(text, at);
  return text.startsWith('<string>', tag) ? readElementText(text, tag + '<string>'.length, name, spans) : undefined;
}

function readElementText(text: string, start: number, { meaning }: Name, spans: Span[]): number | undefined {
  return addSecret({ start, text: matchAt(text, ELEMENT_TEXT, start)?.[0] ?? '' }, meaning, 'quoted', spans);
}

/** `define('`, `props.setProperty("db.` */
const BEFORE_NAME_TO_SET = /(?:define|set|put|add|env|header|environ\.get|fetch)\w{0,20}\( ?["'][\w.:]*$/i;

function readNextArgument(text: string, at: number, name: Name, spans: Span[]): number | undefined {
  if (isFlag(name) || BEFORE_NAME_TO_SET.test(name.before)) return readString(text, at, name, spans);
  // A pair in a list, as Python prints headers. Most such lists are of names.
  return /[([]["']$/.test(name.before)
    ? addSecret(quotedAt(text, at), { ...name.meaning, isClear: false }, 'quoted', spans)
    : undefined;
}

function readSetterArgument(text: string, at: number, name: Name, spans: Span[]): number | undefined {
  const isSetter =
    /^(?:set|with|(?:check|make)_password)/i.test(name.text) ||
    /^(?:password|apiKey|secret|clientSecret)$/i.test(name.text);
  return addSecret(quotedAt(text, at), { ...name.meaning, isClear: isSetter && name.meaning.isClear }, 'quoted', spans);
}

const CELL = /[^\s|│`][^|│`\n]{0,4096}/y;

/** A row that names its own value, as in `psql -x`. In Markdown the next cell is more often a type or a description. */
function readNextCell(text: string, at: number, name: Name, spans: Span[]): number | undefined {
  const isBoxed = /[|│] *`?(?:[\w.]+[ .])?$/.test(name.before);
  // Documentation puts names in backticks.
  if (text[name.end] === '`') return undefined;
  if (!isBoxed && !lineStartedAt(text, name.start)) return undefined;
  const cell = matchAt(text, CELL, at)?.[0].trimEnd() ?? '';
  if (looksLikeCode(cell) || ENDS_LIKE_CODE.test(cell)) return undefined;
  return addSecret(quotedAt(text, at) ?? { start: at, text: cell }, name.meaning, isBoxed ? 'bare' : 'setting', spans);
}

/** `.netrc`, or a command that sets a named value. */
const BEFORE_NAME_AND_WORD =
  /(?:\b(?:login \S+|machine \S+|set|setx|[sS]et[eE]nv|set-env|config|ENV|\w+_(?:param|header)|enable)|#\s*define| -[gU]?x)[ \t]+(?:\S*[.:])?$/;

/** Only white space parts a name from its value in a flag, in SQL, in aligned output and in some settings files. */
function readNextWord(text: string, at: number, name: Name, spans: Span[]): number | undefined {
  const { meaning, before } = name;
  const isComma = text[at - 1] === ',';
  if (!isComma && (isFlag(name) || BEFORE_NAME_AND_WORD.test(before))) {
    const quoted = quotedAt(text, at);
    if (/#\s*define\s+$/.test(before)) return addSecret(quoted, meaning, 'quoted', spans);
    const word = wordAt(text, at);
    // In a usage line or a sentence, a flag is followed by a word in capitals or by more words.
    const isProse =
      /^[A-Z_]+$/.test(word.text) ||
      /\b(?:the|and|or|with|a) $/.test(before) ||
      /^ [a-z]/.test(text.substr(at + word.text.length, 2));
    return addSecret(quoted ?? word, meaning, quoted || (!isProse && at === name.end + 1) ? 'quoted' : 'bare', spans);
  }
  if (
    !isComma &&
    text[at] === "'" &&
    /^password$/i.test(name.text) &&
    /\b(?:user|role|with|login|using)\b/i.test(before)
  ) {
    return readString(text, at, name, spans);
  }
  const line = settingLineOf(text, name);
  if (!line) return undefined;
  const rest = restOfLine(text, at, line);
  const quoted = quotedAt(text, at);
  if (quoted) return rest.text.length <= quoted.text.length + 3 ? readString(text, at, name, spans) : undefined;
  const isAligned = at - name.end > 1 || text[name.end] === '\t';
  const word = (isAligned ? rest.text.split(/ {2}|\t/, 1)[0] : rest.text) ?? '';
  if (looksLikeCode(word) || ENDS_LIKE_CODE.test(word) || /[,(]/.test(word)) return undefined;
  const isSetting = /^(?:requirepass|masterauth)$/.test(name.text) || (isAligned && isInCapitals(name.text));
  return addSecret({ start: at, text: word }, meaning, isSetting ? 'setting' : 'bare', spans);
}
