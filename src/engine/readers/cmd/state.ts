import type { Analysis } from '../../interpreter/analysis.ts';
import { inheritedVariable, SOME_NAME } from '../../interpreter/environment.ts';
import { onlyFolder, unite } from '../../interpreter/folders.ts';
import { Invocation } from '../../interpreter/invocation.ts';
import { COSTS } from '../../interpreter/limits.ts';
import type { ProcessContext } from '../../interpreter/process-context.ts';
import type { Stream } from '../../interpreter/streams.ts';
import {
  concat,
  derivedFrom,
  HARMLESS_SLICE,
  literal,
  mapText,
  type Origin,
  unknown,
  type Value,
  withText,
} from '../../interpreter/value.ts';
import { folderPartOf, withForwardSlashes } from '../../interpreter/written-paths.ts';
import { isKnown, UNKNOWN } from '../../paths/resolve.ts';
import { pieceOf } from '../windows-command-line.ts';

/** `%%`; an argument with its modifiers, `%~dp0`; `%*`; or a variable with an optional edit, `%NAME:old=new%`. */
const PERCENT_FIELD = /%%|%~?([a-z]{0,8})(\d)|%\*|%([\w()#$.-]{1,100})(?::([^%\n]{0,200}))?%/gi;
/** `!NAME!`, with an optional edit. */
const DELAYED_FIELD = /!([\w()#$.-]{1,100})(?::([^!\n]{0,200}))?!/g;
/** `%f`, or with modifiers `%~nxf`. */
const LOOP_FIELD = /%(?:~[fdpnxsatz]*?)?([a-z])(?![fdpnxsatz]*[A-Z])/gi;
const SLICE_EDIT = /^~(-?\d+)(?:,(-?\d+))?$/;
/** Commas, semicolons and equals signs separate words as blanks do. */
const BUILTIN_WORD = /(?:"[^"]*"?|[^\s",;=])+/g;
/** A replacement in longer text is left undone, since repeating it could multiply the length. */
const MAX_EDITED_LENGTH = 10_000;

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
  /** What `doskey` has defined, by lower-case name. */
  readonly macros = new Map<string, Value>();
  readonly loopVariables = new Map<string, Value>();
  readonly depth: number;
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
    const cause = { ...start.cause, source };
    const context: ProcessContext = { ...streams, cause, folders, depth, dialect: 'cmd', exported };
    return new Invocation(this.analysis, context, 'cmd', []);
  }

  startStatement(): void {
    this.origins = this.text.origins;
  }

  /** Fills in `%NAME%` and `%1`, as cmd does on reading a line. */
  expandPercents(line: string): string {
    return line.replace(PERCENT_FIELD, (whole, modifiers?: string, position?: string, name?: string, edit?: string) => {
      if (whole === '%%') return '%';
      if (name !== undefined) return this.fillIn(edited(this.variable(name), edit));
      if (position === undefined) return this.fillIn(concat(this.args.slice(1), ' '));
      const arg = this.args[Number(position)] ?? unknown();
      const wantsFolder = modifiers === 'dp';
      return this.fillIn(wantsFolder ? withText(arg, `${folderPartOf(withForwardSlashes(arg.text)) || '.'}/`) : arg);
    });
  }

  /** Fills in loop variables and `!NAME!`, as cmd does just before it runs a command. */
  expandLate(line: string): Value {
    const looped = line.replace(LOOP_FIELD, (whole, name: string) => {
      const value = this.loopVariables.get(name);
      return value ? this.fillIn(value) : whole;
    });
    const text = looped.replace(DELAYED_FIELD, (_whole, name: string, edit?: string) =>
      this.fillIn(edited(this.variable(name), edit)),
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
    if (name === 'CD') return literal((onlyFolder(this.folders) ?? UNKNOWN).replaceAll('/', '\\'));
    if (name === 'RANDOM' || name === 'ERRORLEVEL') return literal(SOME_NAME);
    return this.variables.get(name) ?? this.start.exported(name) ?? inheritedVariable(name, this.analysis.machine);
  }

  /** Returns the text to fill in, and keeps its origins for the statement. */
  private fillIn(value: Value): string {
    this.analysis.spend(value.text.length + COSTS.expansion);
    this.origins = concat([{ text: '', origins: this.origins }, value]).origins;
    return value.text;
  }
}

/** `%NAME:~start,length%` and `%NAME:old=new%`. */
function edited(value: Value, edit: string | undefined): Value {
  if (edit === undefined) return value;
  const [, start, length] = SLICE_EDIT.exec(edit) ?? [];
  if (!isKnown(value.text)) return Number(length) <= HARMLESS_SLICE ? unknown() : derivedFrom(value);
  if (start !== undefined) {
    const rest = value.text.slice(Number(start));
    return withText(value, length === undefined ? rest : rest.slice(0, Number(length)));
  }
  const [wanted = '', replacement = ''] = edit.split('=');
  if (wanted === '' || value.text.length > MAX_EDITED_LENGTH) return value;
  return mapText(value, (text) => text.replaceAll(wanted, () => replacement));
}

/** Splits the arguments of a built-in command. Quotes group, and a backslash is always plain. */
export function builtinWords(line: Value): Value[] {
  const words = line.text.match(BUILTIN_WORD) ?? [];
  return words.map((word) => pieceOf(line, word.replaceAll('"', '')));
}
