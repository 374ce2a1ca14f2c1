import { words } from '../word-lists.ts';
import { type Value, withText } from './value.ts';

/** How a program reads its options. Each list is space-separated, with dashes: `'-o --output'`. */
export interface OptionSpec {
  /** Options that take a value, attached or as the next word. */
  readonly valued?: string;
  /** Short options whose value is optional, and so always attached: `-i.bak`. */
  readonly attached?: string;
  /** The long flags, for programs that accept any unambiguous start of a long option. */
  readonly abbreviates?: string;
  /** Set for wrappers: the first operand ends the options. */
  readonly stopsAtOperand?: boolean;
  /** Set where `-name` is one option and not a cluster of letters. */
  readonly noClusters?: boolean;
}

interface GivenOption {
  readonly name: string;
  readonly value?: Value;
}

/** A repeated letter can matter (`git clean -ff`), but not this far into a cluster. */
const MAX_REPEAT_POSITION = 8;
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

  constructor(
    args: readonly Value[],
    private readonly spec: OptionSpec = {},
  ) {
    let followsFlag = false;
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
      if (arg.text.length > 1 && arg.text.startsWith('-')) {
        const isLong = arg.text.startsWith('--') || spec.noClusters;
        const next = args[index + 1];
        isUsedAsValue = isLong ? this.readLong(arg, next) : this.readCluster(arg, next);
        followsFlag = this.given.at(-1)?.value === undefined;
      } else if (spec.stopsAtOperand) {
        this.operands = args.slice(index);
        return;
      } else {
        if (followsFlag) this.doubtful.add(this.operands.length);
        followsFlag = false;
        this.operands.push(arg);
      }
    }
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
  private readLong(arg: Value, next: Value | undefined): boolean {
    const equals = arg.text.indexOf('=');
    const name = this.fullName(equals < 0 ? arg.text : arg.text.slice(0, equals));
    const takesNext = equals < 0 && setOf(this.spec.valued).has(name);
    const attached = equals < 0 ? undefined : withText(arg, arg.text.slice(equals + 1));
    this.given.push({ name, value: takesNext ? next : attached });
    return takesNext;
  }

  /** Reads `-abc`, where an option that takes a value ends the cluster. Returns true when it used up the next word. */
  private readCluster(arg: Value, next: Value | undefined): boolean {
    const seen = new Set<string>();
    for (let at = 1; at < arg.text.length; at++) {
      const name = `-${arg.text.charAt(at)}`;
      const takesValue = setOf(this.spec.valued).has(name);
      if (takesValue || setOf(this.spec.attached).has(name) || arg.text[at + 1] === '=') {
        const rest = arg.text.slice(at + 1);
        const takesNext = takesValue && rest === '';
        // A lone `=` is the value itself, as in `cut -d=`.
        const attached = rest.startsWith('=') && rest !== '=' ? rest.slice(1) : rest;
        this.given.push({ name, value: takesNext ? next : withText(arg, attached) });
        return takesNext;
      }
      if (!seen.has(name) || at < MAX_REPEAT_POSITION) this.given.push({ name });
      seen.add(name);
    }
    return false;
  }

  private fullName(written: string): string {
    if (this.spec.abbreviates === undefined) return written;
    const known = [...setOf(this.spec.abbreviates), ...setOf(this.spec.valued), '--help'];
    const [match, rival] = known.filter((name) => name.startsWith(written));
    return match !== undefined && rival === undefined ? match : written;
  }
}
