import { words } from '../word-lists.ts';
import { concat, EMPTY, type Value, withText } from './value.ts';

/** How a program reads its options. Each list is space-separated, with dashes: `'-o --output'`. */
export interface OptionSpec {
  /** Options that take a value, attached or as the next word. */
  readonly valued?: string;
  /**
   * Options that take no value. One that is in no list is read both with the next word as its value and without. Where
   * this list is given it should be whole, since an unknown option then also voids a `--help` or a dry run after it.
   */
  readonly flags?: string;
  /** Short options whose value is optional, and so always attached: `-i.bak`. */
  readonly attached?: string;
  /** Given, if only empty, for programs that accept any unambiguous start of a long option. It may list more flags. */
  readonly abbreviates?: string;
  /** Set for wrappers: the first operand ends the options. */
  readonly stopsAtOperand?: boolean;
  /** Set where `-name` is one option and not a cluster of letters. */
  readonly noClusters?: boolean;
}

interface GivenOption {
  readonly name: string;
  readonly value?: Value;
  /** Set if this may be no option at all, but the value of an unknown one before it. */
  readonly doubt?: Doubt;
}

/** A place in a command line that can be read in another way. */
export interface Doubt {
  /** The words as they are, and the words that say the other reading plainly. */
  readonly written: readonly Value[];
  readonly otherReading: readonly Value[];
}

/** A repeated letter can matter (`git clean -ff`), but not this far into a cluster. */
const MAX_REPEAT_POSITION = 8;
const LOOKS_LIKE_OPTION = /^--?[a-z][\w-]*(?:=|$)/i;
const IS_NUMBER = /^-\d+$/;
const USUAL_FLAGS = '--help --version';
const OFF_VALUES = ['false', 'none'];

const listCache = new Map<string, ReadonlySet<string>>();

function setOf(list = ''): ReadonlySet<string> {
  let set = listCache.get(list);
  if (!set) {
    set = new Set(words(list));
    listCache.set(list, set);
  }
  return set;
}

/** A command line, split into options and operands. */
export class Options {
  readonly given: GivenOption[] = [];
  readonly operands: Value[] = [];
  /** The operands after `--`, if there is one. */
  afterDashes: Value[] | undefined;
  /** Indexes of operands that follow an option we do not know, and so may be its value. */
  readonly doubtful = new Set<number>();
  private readonly answers = new Map<string, boolean>();

  /** Programs get theirs from `Invocation.options`, which has each of the `doubts` judged in its other reading too. */
  constructor(
    args: readonly Value[],
    readonly spec: OptionSpec = {},
    private readonly doubts: Doubt[] = [],
  ) {
    let unknownOption: Value | undefined;
    let isUsedAsValue = false;
    for (const [index, arg] of args.entries()) {
      if (isUsedAsValue) {
        isUsedAsValue = false;
        continue;
      }
      if (arg.text === '--') {
        this.afterDashes = args.slice(index + 1);
        this.operands = this.operands.concat(this.afterDashes);
        return;
      }
      const doubt = unknownOption && valueDoubt(unknownOption, arg);
      if (arg.text.length > 1 && arg.text.startsWith('-')) {
        isUsedAsValue = this.readOption(arg, args[index + 1], doubt);
        unknownOption = this.endsInUnknownOption() ? arg : undefined;
        continue;
      }
      if (doubt) {
        doubts.push(doubt);
        this.doubtful.add(this.operands.length);
      }
      if (spec.stopsAtOperand) {
        this.operands = args.slice(index);
        return;
      }
      unknownOption = undefined;
      this.operands.push(arg);
    }
  }

  /** Like `has`, for flags that make a program harmless: one that may be an unknown option's value is doubted. */
  isExcusedBy(names: string): boolean {
    if (!this.has(names)) return false;
    const excuses = this.given.filter(({ name }) => setOf(names).has(name));
    if (this.spec.flags !== undefined && excuses.every(({ doubt }) => doubt))
      for (const { doubt } of excuses) if (doubt) this.doubts.push(doubt);
    return true;
  }

  /** True when one of the flags is on. The last word wins: `--no-flag` and `--flag=false` switch it off again. */
  has(names: string): boolean {
    // A program may ask once for each operand, and there can be as many options.
    const isOn = this.answers.get(names) ?? this.isOn(names);
    this.answers.set(names, isOn);
    return isOn;
  }

  private isOn(names: string): boolean {
    const wanted = setOf(names);
    let isOn = false;
    for (const { name, value } of this.given) {
      if (wanted.has(name)) isOn = !OFF_VALUES.includes(value?.text.toLowerCase() ?? '');
      else if (name.startsWith('--no-') && wanted.has(`--${name.slice('--no-'.length)}`)) isOn = false;
    }
    return isOn;
  }

  /** Which of the named options came last. */
  last(names: string): string | undefined {
    return this.given.findLast(({ name }) => setOf(names).has(name))?.name;
  }

  /** The value of the last of the named options. */
  value(names: string): Value | undefined {
    return this.values(names).at(-1);
  }

  values(names: string): Value[] {
    const wanted = setOf(names);
    return this.given.flatMap(({ name, value }) => (value && wanted.has(name) ? [value] : []));
  }

  /** Returns true when the option used up the next word. */
  private readOption(arg: Value, next: Value | undefined, doubt: Doubt | undefined): boolean {
    const isLong = arg.text.startsWith('--') || this.spec.noClusters;
    const takesNext = isLong ? this.readLong(arg, next, doubt) : this.readCluster(arg, next, doubt);
    // Our list may be wrong, or right only for another of the program's verbs.
    if (takesNext && next && LOOKS_LIKE_OPTION.test(next.text))
      this.doubts.push({ written: [arg], otherReading: [{ ...arg }, EMPTY] });
    return takesNext;
  }

  private readLong(arg: Value, next: Value | undefined, doubt: Doubt | undefined): boolean {
    const equals = arg.text.indexOf('=');
    const name = this.fullName(equals < 0 ? arg.text : arg.text.slice(0, equals));
    const takesNext = equals < 0 && setOf(this.spec.valued).has(name);
    const attached = equals < 0 ? undefined : withText(arg, arg.text.slice(equals + 1));
    this.given.push({ name, value: takesNext ? next : attached, doubt });
    return takesNext;
  }

  /** Reads `-abc`, where an option that takes a value ends the cluster. */
  private readCluster(arg: Value, next: Value | undefined, outerDoubt: Doubt | undefined): boolean {
    const seen = new Set<string>();
    let doubt = outerDoubt;
    for (let at = 1; at < arg.text.length; at++) {
      const name = `-${arg.text.charAt(at)}`;
      const takesValue = setOf(this.spec.valued).has(name);
      if (takesValue || setOf(this.spec.attached).has(name) || arg.text[at + 1] === '=') {
        const rest = arg.text.slice(at + 1);
        const takesNext = takesValue && rest === '';
        // A lone `=` is the value itself, as in `cut -d=`.
        const attached = rest.startsWith('=') && rest !== '=' ? rest.slice(1) : rest;
        this.given.push({ name, value: takesNext ? next : withText(arg, attached), doubt });
        return takesNext;
      }
      if (!seen.has(name) || at < MAX_REPEAT_POSITION) this.given.push({ name, doubt });
      seen.add(name);
      if (!doubt && !this.isKnownFlag(name)) doubt = restDoubt(arg, at + 1);
    }
    return false;
  }

  private endsInUnknownOption(): boolean {
    const last = this.given.at(-1);
    return last !== undefined && last.value === undefined && !this.isKnownFlag(last.name);
  }

  private isKnownFlag(name: string): boolean {
    const { flags, abbreviates, valued } = this.spec;
    const isListed = [flags, abbreviates, valued].some((list) => setOf(list).has(name));
    return isListed || name.startsWith('--no-') || IS_NUMBER.test(name) || setOf(USUAL_FLAGS).has(name);
  }

  private fullName(written: string): string {
    if (this.spec.abbreviates === undefined) return written;
    const lists = [this.spec.abbreviates, this.spec.flags, this.spec.valued, '--help'].map((list) => setOf(list));
    if (lists.some((list) => list.has(written))) return written;
    const [match, rival] = new Set(lists.flatMap((list) => [...list].filter((name) => name.startsWith(written))));
    return match !== undefined && rival === undefined ? match : written;
  }
}

/** An unknown option may take the next word. */
function valueDoubt(option: Value, next: Value): Doubt {
  return { written: [option, next], otherReading: [concat([option, next], '=')] };
}

/** An unknown letter may take the rest of its cluster. */
function restDoubt(cluster: Value, at: number): Doubt {
  return {
    written: [cluster],
    otherReading: [withText(cluster, `${cluster.text.slice(0, at)}=${cluster.text.slice(at)}`)],
  };
}
