import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { linesOf } from '../../formats/lines.ts';
import type { Environment } from '../../model/caller.ts';
import type { Head, RefChange, Stash, TreeEntry } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { decodePath, encodePath } from '../byte-paths.ts';
import type { Git } from '../git.ts';
import { runGitForUser } from '../processes.ts';
import { blobOfIndexLine, indexIn, tipsIn } from './porcelain.ts';
import type { CheckoutPlace } from './repository-reader.ts';
import { addressOf, STASH_QUERY, stashesIn, TIPS_QUERY } from './repository-reader.ts';

const REFLOG_MESSAGE = 'hol-guard undo';

/** What an undo asks of one repository, and does to it. Each method throws what git said if it fails. */
export class RepositoryWriter {
  constructor(
    private readonly git: Git,
    readonly place: CheckoutPlace,
    /** The caller's, in which filters such as Git LFS are found. */
    private readonly callersEnv: Environment,
  ) {}

  /** Those of branches and tags. A stash may be dropped at any time, and so is no home for a commit. */
  tips(): Map<string, string> {
    const tips = tipsIn(this.text(TIPS_QUERY));
    tips.delete('refs/stash');
    return tips;
  }

  head(tips: ReadonlyMap<string, string>): Head {
    const branch = attempt(() => this.text(['symbolic-ref', '--quiet', 'HEAD']).trim());
    return branch ? { branch, commit: tips.get(branch) } : { commit: this.text(['rev-parse', 'HEAD']).trim() };
  }

  stashes(): Stash[] {
    return stashesIn(attempt(() => this.text(STASH_QUERY)) ?? '');
  }

  index(): Map<string, string[]> {
    return indexIn(this.text(['ls-files', '--stage', '-z']));
  }

  /** True when a commit would stay reachable with only these tips and the remotes' branches. */
  isHeld(commit: string, tips: Iterable<string>): boolean {
    const input = linesOf([commit, ...[...tips].map((tip) => `^${tip}`)]);
    return attempt(() => this.text(['rev-list', '--max-count=1', '--stdin', '--not', '--remotes', '--'], input)) === '';
  }

  /** True when the repository has a commit and all that it needs. A ref to any other would break the repository. */
  isWhole(commit: string): boolean {
    return attempt(() => this.run(['rev-list', '--quiet', '--objects', commit, '--not', '--all', '--'])) !== undefined;
  }

  missing(ids: readonly string[]): string[] {
    if (ids.length === 0) return [];
    const lines = this.text(['cat-file', '--batch-check=%(objectname)'], linesOf(ids)).split('\n');
    return lines.filter((line) => line.endsWith(' missing')).map((line) => line.slice(0, line.indexOf(' ')));
  }

  blob(id: string): Buffer {
    return this.run(['cat-file', 'blob', id]);
  }

  addBlob(content: Buffer): void {
    this.run(['hash-object', '-w', '--no-filters', '--stdin'], content);
  }

  addPack(pack: Buffer): void {
    this.run(['unpack-objects', '-q'], pack);
  }

  /** Writes files as a checkout would, with their filters and line ends, and leaves the index alone. */
  checkOut(entries: readonly TreeEntry[]): void {
    const scratch = mkdtempSync(join(tmpdir(), 'hol-guard-'));
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    try {
      const lines = entries.map(({ gitMode, blob, path }) => `${gitMode} ${blob} 0\t${path}\0`);
      this.run(['update-index', '-z', '--index-info'], encodePath(lines.join('')), env);
      this.run(['checkout-index', '--all', '--force'], '', env);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  /** Gives each path exactly these entries. `current` are those that it has now. */
  stage(paths: readonly { path: string; current: readonly string[]; wanted: readonly string[] }[]): void {
    // Mode 0 removes every stage of a path.
    const removals = paths.flatMap(({ path, current: [entry] }) =>
      entry ? `0 ${blobOfIndexLine(entry).blob}\t${path}\0` : [],
    );
    const additions = paths.flatMap(({ path, wanted }) => wanted.map((entry) => `${entry}\t${path}\0`));
    this.run(['update-index', '-z', '--index-info'], encodePath([...removals, ...additions].join('')));
    // New entries have no stamps, so every later status would read their files. It fails if some have edits.
    attempt(() => this.run(['update-index', '-q', '--unmerged', '--refresh']));
  }

  /** In one transaction, which fails unless each ref is as `before` says. */
  moveRefs(moves: readonly RefChange[]): void {
    const lines = moves.map(({ name, before, after }) => {
      if (after === undefined) return `delete ${name} ${before}`;
      return before === undefined ? `create ${name} ${after}` : `update ${name} ${after} ${before}`;
    });
    this.run(['update-ref', '-m', REFLOG_MESSAGE, '--stdin'], encodePath(linesOf(lines)));
  }

  moveHead({ branch, commit = '' }: Head): void {
    this.run(
      branch
        ? ['symbolic-ref', '-m', REFLOG_MESSAGE, 'HEAD', branch]
        : ['update-ref', '-m', REFLOG_MESSAGE, '--no-deref', 'HEAD', commit],
    );
  }

  storeStash({ commit, message }: Stash): void {
    this.run(['update-ref', '--create-reflog', '-m', message.toWellFormed(), 'refs/stash', commit]);
  }

  private text(args: readonly string[], input?: string): string {
    return decodePath(this.run(args, input));
  }

  private run(args: readonly string[], input?: string | Buffer, moreEnv: Environment = {}): Buffer {
    const { folder, env } = addressOf(this.place);
    return runGitForUser(this.git, folder, args, { input, env: { PATH: this.callersEnv.PATH, ...env, ...moreEnv } });
  }
}
