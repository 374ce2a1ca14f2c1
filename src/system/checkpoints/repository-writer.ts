import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { linesOf } from '../../formats/lines.ts';
import type { Environment } from '../../model/caller.ts';
import type { Head, RefChange, SparseCheckout, Stash, TreeEntry } from '../../model/checkpoint.ts';
import { GIT_MODES } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { placeAtomically } from '../atomic-write.ts';
import { decodePath, encodePath } from '../byte-paths.ts';
import type { Git } from '../git.ts';
import { runGitForUser } from '../processes.ts';
import { PERMISSION_BITS, statsAt } from './file-states.ts';
import { intendedEntries, intentLine, isIntentLine } from './intent-to-add.ts';
import { blobOfIndexLine, indexIn, tipsIn } from './porcelain.ts';
import type { CheckoutPlace } from './repository-reader.ts';
import { addressOf, STASH_QUERY, stashesIn, TIPS_QUERY } from './repository-reader.ts';
import { patternsFileOf, readSparseCheckout } from './sparse-checkout.ts';

const REFLOG_MESSAGE = 'hol-guard undo';
const SKIPPED_TAG = 'S ';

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
    const listing = this.text(['ls-files', '--stage', '-z']);
    const index = indexIn(listing);
    for (const entry of intendedEntries(listing, (args) => this.text(args)) ?? [])
      index.set(entry.path, [intentLine(entry)]);
    return index;
  }

  /** The entries marked `skip-worktree`, as are all that a sparse checkout leaves out. */
  skippedEntries(): TreeEntry[] {
    const entries = [...indexIn(this.text(['ls-files', '-t', '--stage', '-z']))];
    return entries.flatMap(([path, [line = '']]) =>
      line.startsWith(SKIPPED_TAG) ? { path, ...blobOfIndexLine(line.slice(SKIPPED_TAG.length)) } : [],
    );
  }

  sparseCheckout(): SparseCheckout | null {
    const isOn = (key: string): boolean =>
      this.text(['config', '--type=bool', '--default=false', key]).trim() === 'true';
    return isOn('core.sparseCheckout')
      ? readSparseCheckout(this.place.gitFolder, isOn('core.sparseCheckoutCone'))
      : null;
  }

  /** Git then writes the files that come into view, and removes those that leave it unless they have edits. */
  setSparseCheckout(sparse: SparseCheckout | null, deleted: readonly string[]): void {
    // Without its mark, a missing file counts as deleted, and git leaves it so.
    const staysDeleted = new Set(deleted);
    const marked = this.skippedEntries().flatMap(({ path }) => (staysDeleted.has(path) ? `${path}\0` : []));
    if (marked.length > 0)
      this.run(['update-index', '--no-skip-worktree', '-z', '--stdin'], encodePath(marked.join('')));
    if (!sparse) {
      this.run(['sparse-checkout', 'disable']);
      return;
    }
    const file = patternsFileOf(this.place.gitFolder);
    mkdirSync(encodePath(dirname(file)), { recursive: true });
    placeAtomically(file, (draft) => writeFileSync(encodePath(draft), sparse.patterns, 'latin1'));
    this.run(['config', '--worktree', 'core.sparseCheckout', 'true']);
    this.run(['config', '--worktree', 'core.sparseCheckoutCone', String(sparse.isCone)]);
    this.refreshIndex();
    this.applySparsePatterns();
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
    withScratchFolder((scratch) => {
      const env = { GIT_INDEX_FILE: join(scratch, 'index') };
      const lines = entries.map(({ gitMode, blob, path }) => `${gitMode} ${blob} 0\t${path}\0`);
      this.run(['update-index', '-z', '--index-info'], encodePath(lines.join('')), env);
      this.run(['checkout-index', '--all', '--force'], '', env);
    });
  }

  /** Gives each path exactly these entries. `current` are those that it has now. */
  stage(paths: readonly { path: string; current: readonly string[]; wanted: readonly string[] }[]): void {
    // Mode 0 removes every stage of a path.
    const removals = paths.flatMap(({ path, current: [entry] }) =>
      entry ? `0 ${blobOfIndexLine(entry).blob}\t${path}\0` : [],
    );
    const entries = paths.flatMap(({ path, wanted }) => wanted.map((line) => ({ path, line })));
    const additions = entries.filter(({ line }) => !isIntentLine(line)).map(({ path, line }) => `${line}\t${path}\0`);
    const intended = entries.filter(({ line }) => isIntentLine(line));
    this.run(['update-index', '-z', '--index-info'], encodePath([...removals, ...additions].join('')));
    if (intended.length > 0) this.intendToAdd(intended.map(({ path, line }) => ({ path, ...blobOfIndexLine(line) })));
    this.refreshIndex();
    // A new entry lacks the mark of what a sparse checkout leaves out, so its file would count as deleted.
    const lacksFile = entries.some(({ path }) => !attempt(() => statsAt(join(this.place.top, path))));
    if (lacksFile && attempt(() => this.sparseCheckout())) this.applySparsePatterns();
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

  /** Only `git add` sets the flag, and it needs a file. The real one may be missing, so it is shown stand-ins. */
  private intendToAdd(entries: readonly TreeEntry[]): void {
    withScratchFolder((scratch) => {
      for (const { path, gitMode } of entries) makeStandIn(join(scratch, path), gitMode);
      const args = ['add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'];
      const env = { GIT_DIR: this.place.gitFolder, GIT_WORK_TREE: scratch };
      const input = encodePath(entries.map(({ path }) => `${path}\0`).join(''));
      runGitForUser(this.git, scratch, args, { input, env, settings: ['core.sparseCheckout=false'] });
    });
  }

  private applySparsePatterns(): void {
    // In cone mode, git would also delete the ignored files in each folder that it drops.
    this.run(['-c', 'core.sparseCheckoutCone=false', 'sparse-checkout', 'reapply']);
  }

  /** New entries have no stamps, so every later status would read their files. It fails if some have edits. */
  private refreshIndex(): void {
    attempt(() => this.run(['update-index', '-q', '--unmerged', '--refresh']));
  }

  private text(args: readonly string[], input?: string): string {
    return decodePath(this.run(args, input));
  }

  private run(args: readonly string[], input?: string | Buffer, moreEnv: Environment = {}): Buffer {
    const { folder, env } = addressOf(this.place);
    return runGitForUser(this.git, folder, args, { input, env: { PATH: this.callersEnv.PATH, ...env, ...moreEnv } });
  }
}

function withScratchFolder(use: (folder: string) => void): void {
  const folder = mkdtempSync(join(tmpdir(), 'hol-guard-'));
  try {
    use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function makeStandIn(path: string, gitMode: string): void {
  mkdirSync(encodePath(dirname(path)), { recursive: true });
  if (gitMode === GIT_MODES.link) symlinkSync('nowhere', encodePath(path));
  else writeFileSync(encodePath(path), '', { mode: Number.parseInt(gitMode, 8) & PERMISSION_BITS });
}
