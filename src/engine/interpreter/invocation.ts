import type { Dialect, Language } from '../../model/tool-call.ts';
import { ANY_DEPTH } from '../paths/glob.ts';
import type { Machine } from '../paths/machine.ts';
import { baseName, childOf } from '../paths/resolve.ts';
import type { Target } from '../paths/target.ts';
import type { Analysis, ProcessContext, Stream } from './analysis.ts';
import type { Site, UncausedEffect, Write } from './effect.ts';
import { inheritedVariable } from './environment.ts';
import type { Operation } from './operation.ts';
import { openFile } from './special-files.ts';
import { NULL_STREAM, Pipe, sourceOf } from './streams.ts';
import { concat, originOf, unknown, type Value, withText } from './value.ts';

/** What a program does, told by calling methods of its Invocation. */
export type Program = (invocation: Invocation) => void;

export interface Launch {
  /** The folder to start in. */
  readonly folder?: Value;
  readonly variables?: ReadonlyMap<string, Value>;
  readonly site?: Site;
  readonly stdin?: Value;
  readonly stdout?: Stream;
  readonly dialect?: Dialect;
}

/** One run of a program: its arguments, and the ways in which it can touch the world. */
export class Invocation {
  /** False until the program's output is accounted for; what is left unsaid is unknown, never empty. */
  hasPrinted = false;

  constructor(
    readonly analysis: Analysis,
    readonly context: ProcessContext,
    readonly name: string,
    readonly args: readonly Value[],
  ) {}

  get machine(): Machine {
    return this.analysis.machine;
  }

  get stdin(): Value {
    return this.context.stdin.read();
  }

  /** False when nothing is piped or redirected into the program. */
  get hasInput(): boolean {
    return this.context.stdin !== this.analysis.terminal && this.context.stdin !== NULL_STREAM;
  }

  variable(name: string): Value {
    return this.context.exported(name) ?? inheritedVariable(name, this.machine);
  }

  emit(change: UncausedEffect): void {
    this.analysis.emit(change, this.context.cause);
  }

  act(operation: Operation, detail?: string): void {
    this.emit({ kind: 'operation', operation, detail });
  }

  print(value: Value): void {
    this.hasPrinted = true;
    this.context.stdout.write(value, this.context.cause);
  }

  send(content: Value): void {
    if (content.origins.some(({ kind }) => kind !== 'file')) this.emit({ kind: 'send', content });
  }

  targets(word: Value, followLast = true): Target[] {
    this.analysis.step(this.context.depth);
    return this.analysis.files.targets(word, this.context, followLast);
  }

  /** The content of a file; `-` is standard input. */
  read(word: Value, recursive = false): Value {
    if (word.text === '-') return this.stdin;
    const contents = this.targets(word).map((target) => {
      const special = openFile(target, this);
      if (special) return special.read();
      this.emit({ kind: 'read', target });
      return this.analysis.files.content(target, recursive);
    });
    return concat(contents, '\n');
  }

  /** The content of the named files, or standard input when none is named. */
  input(files: readonly Value[], recursive = false): Value {
    return files.length === 0 ? this.stdin : concat(files.map((file) => this.read(file, recursive)));
  }

  /** Like `read`, but goes to the disk for the text. For scripts, patches and queries. */
  readText(word: Value): Value {
    const content = this.read(word);
    const [target] = word.text === '-' ? [] : this.targets(word);
    if (!target || this.analysis.files.writtenAt(target.path)) return content;
    const text = this.analysis.files.textOnDisk(target, this.context);
    return text === undefined ? content : withText(content, text);
  }

  write(word: Value, content: Value = unknown(), mode: Write['mode'] = 'replace', replaced?: string): void {
    for (const target of this.targets(word)) {
      const special = openFile(target, this);
      if (special) {
        special.write(content, this.context.cause);
        continue;
      }
      this.emit({ kind: 'write', target, mode, content, replaced });
      this.analysis.files.noteWrite(target.path, content, mode === 'append');
    }
  }

  /** Writes to a file, or prints when there is none or it is `-`. */
  output(file: Value | undefined, content: Value): void {
    if (file && file.text !== '-') this.write(file, content);
    else this.print(content);
  }

  remove(word: Value, recursive: boolean): void {
    const listing = originOf(word, 'listing');
    const partial = listing?.narrowed === true;
    for (const target of this.targets(word, false)) {
      const bulk = listing !== undefined || (target.glob && target.path.includes(`/${ANY_DEPTH}/`));
      for (const lost of [target, ...this.analysis.files.movedInto(target)]) {
        this.analysis.step(this.context.depth);
        this.emit({ kind: 'delete', target: lost, recursive, bulk, partial });
      }
    }
  }

  /** Where `source` lands when it is copied or moved to `destination`. */
  landing(source: Value, destination: Value, intoFolder: boolean): Value {
    const { files } = this.analysis;
    const isFolder = ({ path }: Target): boolean => files.isFolder(path, this.context) || isUsuallyFolder(path);
    const goesInside =
      intoFolder || /[\\/]\.?$|^\.$/.test(destination.text) || this.targets(destination).some(isFolder);
    if (!goesInside) return destination;
    const name = baseName(source.text.replaceAll('\\', '/').replace(/\/$/, ''));
    return { ...withText(destination, childOf(destination.text, name)), glob: destination.glob };
  }

  copy(source: Value, destination: Value, recursive: boolean): void {
    this.write(destination, recursive ? this.read(source, true) : this.readForCopy(source));
  }

  move(source: Value, destination: Value): void {
    const [to] = this.targets(destination, false);
    if (!to) return;
    for (const target of this.targets(source, false)) {
      this.emit({ kind: 'move', target, to });
      this.analysis.files.noteMove(target, to.path);
    }
    this.copy(source, destination, true);
  }

  /** Gives a file a new name in its own folder. */
  rename(path: Value, name: string): void {
    this.move(path, withText(path, childOf(`${path.text}/..`, name)));
  }

  makeFolder(word: Value): void {
    for (const { path } of this.targets(word)) this.analysis.files.noteFolder(path);
  }

  /** Makes a link at `word`. `original` is as a symbolic link holds it: relative to the link's folder. */
  link(original: string | undefined, word: Value): void {
    for (const target of this.targets(word, false)) {
      this.emit({ kind: 'write', target, mode: 'replace', content: unknown() });
      if (original) this.analysis.files.noteLink(target.path, original);
    }
  }

  changePermissions(word: Value, recursive: boolean, tightens = false): void {
    for (const target of this.targets(word)) this.emit({ kind: 'permissions', target, recursive, tightens });
  }

  /** Starts another program. */
  run(argv: readonly Value[], launch: Launch = {}): void {
    if (argv.length > 0) this.analysis.readers.program(this.analysis, this.childContext(launch), argv);
  }

  /** Runs text in a new shell, Bash unless the launch says otherwise. `args` start at `$0`. */
  shell(text: Value, launch: Launch = {}, args: readonly Value[] = []): void {
    this.analysis.readers.shell(this.analysis, this.childContext({ dialect: 'bash', ...launch }), text, args);
  }

  /** Starts a program from a Windows command line. cmd splits one the same way, so its reader serves. */
  runLine(line: Value): void {
    const isForCmd = /^\s*"?(?:[^"\s]*[\\/])?cmd\b/i.test(line.text);
    const escapeOperators = (text: string): string =>
      text.replace(/"[^"]*"?|[&|<>^]/g, (found) => (found.startsWith('"') ? found : `^${found}`));
    this.shell(isForCmd ? line : withText(line, escapeOperators(line.text)), { dialect: 'cmd' });
  }

  /** Starts a named program or built-in command, which custom rules can then match. */
  asStep(program: string, args: readonly Value[]): Invocation {
    const { context } = this;
    const step = { program, args, parent: context.cause.step };
    const invocation = new Invocation(this.analysis, { ...context, cause: { ...context.cause, step } }, program, args);
    invocation.emit({ kind: 'run' });
    return invocation;
  }

  code(language: Language, code: Value, args: readonly Value[] = []): void {
    this.analysis.readers.code(this.analysis, this.childContext({}), language, code, args);
  }

  /** Returns what `start` prints when given the launch it is handed. */
  capture(start: (launch: Launch) => void): Value {
    const stdout = new Pipe();
    start({ stdout });
    return stdout.read();
  }

  /** The same program as seen from another folder or site. */
  elsewhere(launch: Launch, args: readonly Value[] = this.args): Invocation {
    return new Invocation(this.analysis, this.childContext(launch), this.name, args);
  }

  private childContext(launch: Launch): ProcessContext {
    const { context } = this;
    this.hasPrinted ||= launch.stdout === undefined;
    const site = launch.site ?? context.cause.site;
    const inherited = launch.site ? () => undefined : context.exported;
    const folders = launch.folder ? this.targets(launch.folder).map(({ path }) => path) : [];
    return {
      cause: launch.site ? { ...context.cause, site } : context.cause,
      folders: folders.length > 0 ? folders : context.folders,
      dialect: launch.dialect ?? context.dialect,
      depth: context.depth + 1,
      stdin: launch.stdin ? sourceOf(launch.stdin) : context.stdin,
      stdout: launch.stdout ?? context.stdout,
      exported: (name) => launch.variables?.get(name) ?? inherited(name),
    };
  }

  /** A copy keeps the text of a small file, so that a copied script or settings file can still be judged. */
  private readForCopy(source: Value): Value {
    return /\.(?:sh|bash|json|toml)$/.test(source.text) ? this.readText(source) : this.read(source);
  }
}

/** Well-known folders that people copy into without a trailing slash. */
function isUsuallyFolder(path: string): boolean {
  return /\/(?:\.claude|\.codex|\.gemini|\.cursor|\.config|\.docker|\.cargo|\.m2|\.git|\.dsh)$/.test(path);
}
