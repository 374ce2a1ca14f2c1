import type { Invocation, Program } from '../../interpreter/invocation.ts';
import { texts, type Value, withText } from '../../interpreter/value.ts';

/** Git Bash needs `//s`, or it would take `/s` for a path. A word with a backslash in it is a path. */
const SWITCH = /^(?:\/\/?|-)([\w?-][^\\]*)$/s;
/** Verbs come early, and the patterns that are matched against a line backtrack. */
const MAX_LINE_LENGTH = 2000;

/** The arguments of a Windows program, whose switches start with a slash, ignore case and may run together (`/s/q`). */
export class SlashOptions {
  readonly operands: Value[] = [];
  private readonly switches = new Map<string, Value | undefined>();

  /** `valued` names the switches whose value is the next word. */
  constructor(args: readonly Value[], valued: readonly string[] = []) {
    const remaining = args.values();
    for (const arg of remaining) {
      const written = SWITCH.exec(arg.text)?.[1];
      if (written === undefined) {
        this.operands.push(arg);
        continue;
      }
      for (const part of written.includes(':') ? [written] : written.split('/')) {
        const [name = '', attached] = part.split(/:(.*)/s);
        const takesNext = attached === undefined && valued.includes(name.toLowerCase());
        this.switches.set(name.toLowerCase(), takesNext ? remaining.next().value : withText(arg, attached ?? ''));
      }
    }
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.switches.has(name));
  }

  value(name: string): Value | undefined {
    return this.switches.get(name);
  }

  /** The operands as one lower-case line, for matching verbs. */
  get words(): string {
    return lowerCaseLine(texts(this.operands));
  }
}

export function lowerCaseLine(words: readonly string[]): string {
  return words.join(' ').slice(0, MAX_LINE_LENGTH).toLowerCase();
}

/** A program whose switches are parsed for it, and which does nothing when asked for help. */
export function windowsProgram(
  describe: (invocation: Invocation, options: SlashOptions) => void,
  { valued }: { valued?: readonly string[] } = {},
): Program {
  return (invocation) => {
    const options = new SlashOptions(invocation.args, valued);
    if (!options.has('?', '-help')) describe(invocation, options);
  };
}
