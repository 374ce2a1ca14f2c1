import { gitFoldersOf } from '../../engine/paths/git-layout.ts';
import { childOf, isKnown } from '../../engine/paths/resolve.ts';
import { decodePath } from '../byte-paths.ts';
import type { LocalDisk } from '../disk.ts';
import type { Git } from '../git.ts';

/** Thrown when git or the disk cannot answer, or a limit is reached. A loss is then assumed. */
export class CannotLook extends Error {}

/** With this, git prints every path in ASCII, whatever its bytes. */
export const QUOTED_PATHS = ['-c', 'core.quotePath=true'];
const MOST_PATHS_NAMED = 100;
const ESCAPE = /\\([0-7]{3}|.)/g;
const ESCAPED_CONTROLS: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** Takes git's C-style quotes off a path. */
export function unquoted(printed: string): string {
  if (!printed.startsWith('"')) return printed;
  const bytes = printed.slice(1, -1).replace(ESCAPE, (_escape, code: string) => {
    return code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPED_CONTROLS[code] ?? code);
  });
  return decodePath(Buffer.from(bytes, 'latin1'));
}

/** Questions to one repository, as it is before the call. Paths are absolute. */
export class Repository {
  constructor(
    readonly top: string,
    readonly git: Git,
    readonly disk: LocalDisk,
  ) {}

  /** The lines that a command prints, or undefined if git says no. */
  tryLines(args: readonly string[], folder = this.top): string[] | undefined {
    const result = args.every(isKnown) ? this.git.run(folder, args) : undefined;
    if (!result) throw new CannotLook();
    return result.ok ? result.output.split('\n').filter(Boolean) : undefined;
  }

  lines(args: readonly string[], folder = this.top): string[] {
    const lines = this.tryLines(args, folder);
    if (!lines) throw new CannotLook();
    return lines;
  }

  /** For a command that prints one path a line, from the top. */
  paths(args: readonly string[]): string[] {
    return this.lines([...QUOTED_PATHS, ...args]).map((line) => this.pathOf(line));
  }

  pathOf(printed: string): string {
    return childOf(this.top, unquoted(printed).replace(/\/$/, ''));
  }

  relative(path: string): string {
    return path.slice(this.top.length).replace(/^\//, '') || '.';
  }

  /** The object that a revision names, if there is one. */
  resolve(revision: string): string | undefined {
    if (revision.startsWith('-') || revision.includes('...')) throw new CannotLook();
    return this.tryLines(['rev-parse', '--quiet', '--verify', revision])?.[0];
  }

  /** The full name of the ref that a symbolic one leads to. */
  follow(ref: string): string | undefined {
    return this.tryLines(['symbolic-ref', '--quiet', ref])?.[0];
  }

  /** Undefined when the setting is not made. */
  isOn(setting: string): boolean | undefined {
    const [value] = this.tryLines(['config', '--bool', setting]) ?? [];
    return value === undefined ? undefined : value === 'true';
  }

  /** The path of one of git's own files for this checkout, such as `MERGE_HEAD`. */
  gitFile(name: string): string {
    return childOf(gitFoldersOf(this.top, this.disk).own, name);
  }

  hasGitFile(name: string): boolean {
    return this.disk.kindOf(this.gitFile(name)) !== 'missing';
  }

  /** The paths that differ between two commits. */
  changedBetween(one: string, other: string): string[] {
    return this.paths(['diff-tree', '-r', '--name-only', '--no-renames', one, other, '--']);
  }

  /** The `<mode> <hash>` that a revision has for each of the paths, and perhaps for others. */
  versionsAt(revision: string, paths: readonly string[]): Map<string, string> {
    const canName = paths.length <= MOST_PATHS_NAMED && paths.every((path) => path.isWellFormed());
    const named = canName ? paths.map((path) => this.relative(path)) : [];
    const versions = new Map<string, string>();
    for (const line of this.tryLines([...QUOTED_PATHS, 'ls-tree', '-r', revision, '--', ...named]) ?? []) {
      const [details = '', path = ''] = line.split('\t');
      const [mode, , hash] = details.split(' ');
      versions.set(this.pathOf(path), `${mode} ${hash}`);
    }
    return versions;
  }

  /** True when git ignores whatever is put in the folder. */
  ignoresAllIn(folder: string): boolean {
    const probe = `./${this.relative(folder)}/any-name`;
    return this.tryLines(['--no-literal-pathspecs', 'check-ignore', '--no-index', probe]) !== undefined;
  }
}
