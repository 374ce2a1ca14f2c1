import type { Language } from '../../../model/tool-call.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { vetText } from '../../interpreter/running.ts';
import { concat, ENVIRONMENT, literal, type Origin, unknown, type Value, withText } from '../../interpreter/value.ts';
import { lazy } from '../../lazy.ts';
import { isKnown, UNKNOWN } from '../../paths/resolve.ts';
import { byEachName } from '../../word-lists.ts';
import { FILE_CALLS } from './file-calls.ts';
import { PROCESS_CALLS } from './process-calls.ts';
import { listOf, madeFrom, type Thing, thing } from './thing.ts';
import type { Token } from './tokens.ts';
import { VALUE_CALLS } from './value-calls.ts';

/** One call in inline code. */
export interface CodeCall {
  readonly library: Library;
  readonly invocation: Invocation;
  readonly receiver: Thing | undefined;
  readonly args: readonly Thing[];
  /** A keyword argument, or a field of an options object. */
  option(name: string): Thing | undefined;
}

export type CallReader = (call: CodeCall) => Thing | undefined;

/**
 * Library functions by their space-separated names. `os.remove` needs its qualifier, `*.rmtree` takes any or none,
 * and `system` must stand alone. A name may be limited to languages: `perl,php:unlink`.
 */
export type CallTable = Readonly<Record<string, CallReader>>;

const readers = lazy(() => {
  const qualify = (name: string): string[] => {
    const [languages, plain] = name.includes(':') ? name.split(':') : [undefined, name];
    return languages ? languages.split(',').map((language) => `${language}:${plain}`) : [name];
  };
  const entries = [...byEachName({ ...FILE_CALLS, ...PROCESS_CALLS, ...VALUE_CALLS })];
  return new Map(entries.flatMap(([name, reader]) => qualify(name).map((each) => [each, reader] as const)));
});

const ENVIRONMENTS = [
  'os.environ',
  'process.env',
  'Bun.env',
  'Deno.env',
  'ENV',
  '$ENV',
  '%ENV',
  '$_ENV',
  '$_SERVER',
  'ENVIRON',
];
const ARGUMENT_LISTS = ['sys.argv', 'process.argv', 'ARGV', '$ARGV', '@ARGV', '$argv'];
const INPUTS = ['sys.stdin', 'process.stdin', 'STDIN', '$stdin', 'ARGF'];
const STATEMENT_WORDS = ['if', 'unless', 'or', 'and', 'do', 'for', 'while', 'end', 'then', 'else'];

/** Knows what the names in inline code stand for, and reports the calls that have effects. */
export class Library {
  /** Modules brought in by `from module import *`. */
  readonly openModules: string[] = [];
  hasSocket = false;
  hasBareShell = false;
  /** Values are followed only loosely, so a private key that inline code reads is taken to be shown. */
  keyRead: Origin | undefined;

  constructor(
    public invocation: Invocation,
    readonly language: Language,
    readonly code: Value,
  ) {}

  /** A program file has many paths that only running it would tell; only inline code is asked about those. */
  get isProgramFile(): boolean {
    const { script } = this.invocation.context.cause;
    return script !== undefined && script.entry === undefined && !/\.(?:ba)?sh$/.test(script.path);
  }

  finish(): void {
    if (this.hasSocket && this.hasBareShell) this.invocation.act('run.remote-shell');
    const forksForEver =
      /\b(?:while|loop)\b.{0,40}\bfork\b|\bfork\b(?:\(\))? while\b/s.test(this.code.text) &&
      this.code.text.length < 120;
    if (forksForEver && !/wait|exit|break|["']/.test(this.code.text)) this.invocation.act('run.fork-bomb');
    this.invocation.print(unknown(this.keyRead && !this.isProgramFile ? [this.keyRead] : []));
  }

  global(name: string): Thing {
    const opened = this.openModules.find((module) => readers().has(module + name));
    return this.named(opened ? opened + name : name, thing(unknown()));
  }

  module(name: Thing | undefined): Thing {
    const plain = name?.value.text.replace(/^node:|\/promises$|-extra$/g, '');
    return { value: unknown(), name: plain };
  }

  member(owner: Thing, key: string): Thing {
    this.invocation.analysis.spend(200);
    const isMethod = /^(?:get|fetch|items|keys|copy|to_h|toObject|inspect|each|setdefault|pop|update)$/.test(key);
    if (ENVIRONMENTS.includes(owner.name ?? '') && !isMethod) return thing(this.invocation.variable(key));
    const name = key === 'promises' || key === 'default' ? owner.name : `${endOfName(owner)}.${key}`;
    const made = /^(?:length|size|status|status_code|ok)$/.test(key) ? thing(unknown()) : madeFrom(owner);
    return owner.fields?.get(key) ?? this.named(name, { ...made, receiver: owner });
  }

  element(owner: Thing, index: Thing | undefined): Thing {
    const key = index?.name && !isKnown(index.value.text) && this.language === 'perl' ? index.name : index?.value.text;
    if (key === undefined || !isKnown(key)) return madeFrom(owner);
    return /^\d+$/.test(key) ? (owner.items?.[Number(key)] ?? madeFrom(owner)) : this.member(owner, key);
  }

  apply(callee: Thing, { items: args = [], fields }: Thing): Thing {
    const { receiver } = callee;
    const option = (name: string): Thing | undefined =>
      fields?.get(name) ?? args.findLast((arg) => arg.fields?.has(name))?.fields?.get(name);
    const result = this.readerOf(callee)?.({ library: this, invocation: this.invocation, receiver, args, option });
    const other = madeFrom(receiver, listOf(args, fields));
    return result ?? { ...other, name: `${endOfName(callee)}()`, stream: receiver?.stream };
  }

  /** Ruby, Perl, PHP and awk allow a call without brackets. */
  takesBareArguments(callee: Thing, next: Token | undefined): boolean {
    const isTag = this.language === 'javascript' && callee.name === '$' && next?.kind === 'string';
    const needsBrackets = this.language === 'python' || (this.language === 'javascript' && !isTag);
    const isAwkRedirect = this.language === 'awk' && /^(?:>>?|\|)$/.test(next?.text ?? '');
    if (needsBrackets || !next || (next.kind === 'symbol' && !isAwkRedirect) || STATEMENT_WORDS.includes(next.text))
      return false;
    return this.readerOf(callee) !== undefined;
  }

  /** In Ruby, naming a method calls it. */
  settle(found: Thing): Thing {
    const isCalled = this.language === 'ruby' && found.receiver !== undefined && this.readerOf(found) !== undefined;
    return isCalled ? this.apply(found, listOf([])) : found;
  }

  format(template: Thing, args: readonly Thing[]): Thing {
    this.invocation.analysis.spend(template.value.text.length * 4);
    let used = 0;
    const fill = (): string => args[used++]?.value.text ?? UNKNOWN;
    const text = template.value.text.replace(/%[sd]|\{\w*\}/g, fill);
    return thing(withText(concat([template.value, ...args.map(({ value }) => value)]), text));
  }

  runShell(command: Value, prints: boolean, folder?: Value): Thing {
    const { invocation } = this;
    this.hasBareShell ||= /^(?:\/\w+)*\/?(?:ba|z|da)?sh(?: -i\b|$)|^cmd(?:\.exe)?$/.test(command.text);
    if (!vetText(invocation, command) || (this.isProgramFile && !isKnown(command.text))) return madeFrom();
    const output = invocation.capture((launch) => invocation.shell(command, { ...launch, folder, stdin: literal('') }));
    if (prints) invocation.print(output);
    return thing(output);
  }

  private named(name: string | undefined, base: Thing): Thing {
    if (name === undefined) return base;
    if (ENVIRONMENTS.includes(name)) return { value: ENVIRONMENT, name };
    if (INPUTS.includes(name)) return { value: this.invocation.stdin, name };
    if (!ARGUMENT_LISTS.includes(name)) return { ...base, name };
    const hasProgramName = name !== name.toUpperCase();
    return listOf([...(hasProgramName ? [unknown()] : []), ...this.invocation.args].map(thing));
  }

  private readerOf({ name }: Thing): CallReader | undefined {
    if (name === undefined) return undefined;
    const parts = name.split('.');
    const keys = [parts.slice(-2).join('.'), `*.${parts.at(-1)}`];
    return keys.map((key) => readers().get(`${this.language}:${key}`) ?? readers().get(key)).find(Boolean);
  }
}

/** Only the last parts of a name are ever looked up, and a chain of calls would make it grow without end. */
function endOfName({ name = '' }: Thing): string {
  return name.slice(-80);
}
