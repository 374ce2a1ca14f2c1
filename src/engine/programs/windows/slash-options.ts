import type { Invocation, Program } from '../../interpreter/invocation.ts';
import { type Value, withText } from '../../interpreter/value.ts';

/** The arguments of a Windows program, whose switches start with a slash, ignore case and may run together (`/s/q`). */
export class SlashOptions {
  readonly operands: Value[] = [];
  private readonly switches = new Map<string, Value | undefined>();

  /** `valued` names the switches whose value is the next word. */
  constructor(args: readonly Value[], valued: readonly string[] = []) {
    for (let at = 0; at < args.length; at++) {
      const arg = args[at] as Value;
      // Git Bash needs `//s`, or it would take `/s` for a path.
      const written = /^(?:\/\/?|-)([\w?-][^\\]*)$/s.exec(arg.text)?.[1];
      if (written === undefined) {
        this.operands.push(arg);
        continue;
      }
      for (const part of written.includes(':') ? [written] : written.split('/')) {
        const [name = '', attached] = part.split(/:(.*)/s);
        const takesNext = attached === undefined && valued.includes(name.toLowerCase());
        this.switches.set(name.toLowerCase(), takesNext ? args[++at] : withText(arg, attached ?? ''));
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
    return this.operands
      .map(({ text }) => text)
      .join(' ')
      .slice(0, 2000)
      .toLowerCase();
  }
}

export function windowsProgram(
  describe: (invocation: Invocation, options: SlashOptions) => void,
  valued: readonly string[] = [],
): Program {
  return (invocation) => {
    const options = new SlashOptions(invocation.args, valued);
    if (!options.has('?', '-help')) describe(invocation, options);
  };
}
