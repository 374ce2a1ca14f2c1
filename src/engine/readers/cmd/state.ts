import type { Analysis, ProcessContext, Stream } from '../../interpreter/analysis.ts';
import { inheritedVariable, SOME_NAME } from '../../interpreter/environment.ts';
import { unite } from '../../interpreter/folders.ts';
import { Invocation } from '../../interpreter/invocation.ts';
import {
  concat,
  derivedFrom,
  HARMLESS_SLICE,
  literal,
  type Origin,
  unknown,
  type Value,
  withText,
} from '../../interpreter/value.ts';
import { isKnown, parentOf, UNKNOWN } from '../../paths/resolve.ts';
import { pieceOf } from '../windows-command-line.ts';

const PERCENT_FIELD = /%%|%~?([a-z]{0,8})(\d)|%\*|%([\w()#$.-]{1,100})(?::([^%\n]{0,200}))?%/gi;
const DELAYED_FIELD = /!([\w()#$.-]{1,100})(?::([^!\n]{0,200}))?!/g;

export interface Streams {
  readonly stdin: Stream;
  readonly stdout: Stream;
}

/** The state of one cmd process. */
export class CmdState {
  folders: readonly string[];
  /** Where the last `cd` leads if it succeeds, for a following `&&`. */
  foldersOnSuccess: readonly string[] | undefined;
  readonly folderStack: (readonly string[])[] = [];
  /** By upper-case name. */
  readonly variables = new Map<string, Value>();
  readonly loopVariables = new Map<string, Value>();
  depth: number;
  /** Where the unknown parts of the current statement came from. */
  private origins: readonly Origin[];

  constructor(
    readonly analysis: Analysis,
    private readonly start: ProcessContext,
    private readonly text: Value,
    private readonly args: readonly Value[],
  ) {
    this.folders = start.folders;
    this.depth = start.depth + 1;
    this.origins = text.origins;
  }

  invocation(source: string, streams: Streams): Invocation {
    const { start, folders, depth } = this;
    const exported = (name: string): Value | undefined =>
      this.variables.get(name.toUpperCase()) ?? start.exported(name);
    const context = {
      ...start,
      ...streams,
      cause: { ...start.cause, source },
      folders,
      depth,
      dialect: 'cmd',
      exported,
    } as const;
    return new Invocation(this.analysis, context, 'cmd', []);
  }

  startStatement(): void {
    this.origins = this.text.origins;
  }

  /** Fills in `%NAME%` and `%1`, as cmd does on reading a line. */
  expandPercents(line: string): string {
    return line.replace(PERCENT_FIELD, (whole, modifiers?: string, position?: string, name?: string, edit?: string) => {
      if (whole === '%%') return '%';
      if (name !== undefined) return this.noted(edited(this.variable(name), edit));
      if (position === undefined) return this.noted(concat(this.args.slice(1), ' '));
      const arg = this.args[Number(position)] ?? unknown();
      return this.noted(
        modifiers === 'dp' ? withText(arg, `${parentOf(`./${arg.text.replaceAll('\\', '/')}`).slice(2) || '.'}/`) : arg,
      );
    });
  }

  /** Fills in loop variables and `!NAME!`, as cmd does just before it runs a command. */
  expandLate(line: string): Value {
    const looped = line.replace(/%(?:~[fdpnxsatz]*?)?([a-z])(?![fdpnxsatz]*[A-Z])/gi, (whole, name: string) => {
      const value = this.loopVariables.get(name);
      return value ? this.noted(value) : whole;
    });
    const text = looped.replace(DELAYED_FIELD, (_whole, name: string, edit?: string) =>
      this.noted(edited(this.variable(name), edit)),
    );
    return { text, origins: this.origins };
  }

  changeFolder(invocation: Invocation, destination: Value): void {
    const reached = invocation.targets(destination).map(({ path }) => path);
    if (reached.length === 0) return;
    this.foldersOnSuccess = unite(reached);
    const isSure = reached.every((path) => this.analysis.files.isFolder(path, invocation.context));
    this.folders = isSure ? unite(reached) : unite(reached, this.folders);
  }

  private variable(written: string): Value {
    const name = written.toUpperCase();
    if (name === 'CD')
      return literal(this.folders.length === 1 ? (this.folders[0] as string).replaceAll('/', '\\') : UNKNOWN);
    if (name === 'RANDOM' || name === 'ERRORLEVEL') return literal(SOME_NAME);
    return this.variables.get(name) ?? this.start.exported(name) ?? inheritedVariable(name, this.analysis.machine);
  }

  private noted(value: Value): string {
    this.analysis.spend(value.text.length + 200);
    this.origins = concat([{ text: '', origins: this.origins }, value]).origins;
    return value.text;
  }
}

/** `%NAME:~start,length%` and `%NAME:old=new%`. */
function edited(value: Value, edit: string | undefined): Value {
  if (edit === undefined) return value;
  const [, start, length] = /^~(-?\d+)(?:,(-?\d+))?$/.exec(edit) ?? [];
  if (!isKnown(value.text)) return Number(length) <= HARMLESS_SLICE ? unknown() : derivedFrom(value);
  if (start !== undefined)
    return withText(value, value.text.slice(Number(start)).slice(0, length === undefined ? undefined : Number(length)));
  const [wanted = '', replacement = ''] = edit.split('=');
  return wanted === '' || value.text.length > 10_000
    ? value
    : withText(
        value,
        value.text.replaceAll(wanted, () => replacement),
      );
}

/** Splits the arguments of a built-in command. Quotes group, and a backslash is always plain. */
export function builtinWords(line: Value): Value[] {
  const words = line.text.match(/(?:"[^"]*"?|[^\s",;=])+/g) ?? [];
  return words.map((word) => pieceOf(line, word.replaceAll('"', '')));
}
