import type { Repository } from './repository.ts';

const MOST_COMMITS_NAMED = 50;
const BRANCHES = 'refs/heads/';
/** A commit that one of these holds is safe. A stash or a detached `HEAD` holds it only for a while. */
const LASTING_REFS = ['refs/heads', 'refs/tags', 'refs/remotes'];
/** `main` and `~2` */
const NAME_AND_ANCESTRY = /^([^~^]*)(.*)$/s;

/** What a ref holds. */
export interface Tip {
  /** The first is the ref's own commit. Others are merged into it by the call. */
  readonly commits: readonly string[];
  /** Files whose unsaved work the call commits on top. */
  readonly work: readonly string[];
}

const NOTHING: Tip = { commits: [], work: [] };

/** A repository's refs, as the earlier steps of a call leave them. Refs have their full names. */
export class Refs {
  private readonly changed = new Map<string, Tip | undefined>();
  private switchedTo: string | undefined;
  private switchedFrom: string | undefined;

  constructor(private readonly repository: Repository) {}

  /** The current branch, or `HEAD` when it is detached. */
  get current(): string {
    return this.switchedTo ?? this.repository.follow('HEAD') ?? 'HEAD';
  }

  /** Undefined when there is no such revision. */
  tipOf(revision: string): Tip | undefined {
    const [, name = '', ancestry = ''] = NAME_AND_ANCESTRY.exec(revision) ?? [];
    const ref = this.refNamed(name);
    const own = this.changed.get(ref);
    if (this.changed.has(ref) && (!own || ancestry === '')) return own;
    const commit = this.repository.resolve((own?.commits[0] ?? ref) + ancestry);
    return commit === undefined ? undefined : { commits: [commit], work: [] };
  }

  /** As `tipOf`, but a checkout also finds a branch that only a remote has. */
  tipToCheckOut(revision: string): Tip | undefined {
    const own = this.tipOf(revision);
    if (own) return own;
    const [commit] = this.repository.lines(['for-each-ref', '--format=%(objectname)', `refs/remotes/*/${revision}`]);
    return commit === undefined ? undefined : { commits: [commit], work: [] };
  }

  set(ref: string, tip: Tip | undefined): void {
    this.changed.set(ref, tip);
  }

  /** Adds commits or work to the current branch. */
  extend({ commits = [], work = [] }: Partial<Tip>): void {
    const tip = this.tipOf('HEAD') ?? NOTHING;
    this.set(this.current, { commits: [...tip.commits, ...commits], work: [...tip.work, ...work] });
  }

  switchTo(revision: string, detaches: boolean): void {
    const tip = this.tipToCheckOut(revision);
    if (!tip) return;
    const name = this.refNamed(revision);
    const branch = name.startsWith(BRANCHES) ? name : BRANCHES + name;
    const isBranch = !detaches && !/[~^]/.test(name) && this.tipOf(branch) !== undefined;
    this.switchedFrom = this.current;
    this.switchedTo = isBranch ? branch : 'HEAD';
    if (!isBranch) this.set('HEAD', tip);
  }

  renameCurrent(name: string): void {
    if (this.current !== BRANCHES + name) this.set(this.current, undefined);
    this.switchedTo = BRANCHES + name;
  }

  /** What no ref would hold if this one moved, or went. Commits come as their hash and subject. */
  orphanedBy(ref: string, movedTo: Tip | undefined, replaysAfter?: string): Tip {
    const whole = ref.includes('*') ? { commits: [`--glob=${ref}`], work: [] } : this.tipOf(ref);
    const tip = whole && replaysAfter !== undefined ? this.partUpTo(replaysAfter, whole) : whole;
    if (!tip) return NOTHING;
    const others = [...this.changed].filter(([name]) => name !== ref && name !== 'HEAD');
    const holders = [movedTo, ...others.map(([, other]) => other)].filter((holder) => holder !== undefined);
    const exclusions = [ref, ...this.changed.keys()].map((name) => `--exclude=${name}`);
    const unchanged = LASTING_REFS.flatMap((folder) => [...exclusions, `--glob=${folder}`]);
    const range = [...tip.commits, '--not', ...unchanged, ...holders.flatMap(({ commits }) => commits)];
    const heldWork = new Set(holders.flatMap(({ work }) => work));
    return {
      commits: this.repository.lines(['rev-list', `--max-count=${MOST_COMMITS_NAMED}`, '--oneline', ...range, '--']),
      work: tip.work.filter((path) => !heldWork.has(path)),
    };
  }

  /** True when a branch is in use here or in another worktree. */
  isCheckedOut(ref: string): boolean {
    const { repository } = this;
    if (ref === this.current || this.isBeingRebased(ref)) return true;
    const [worktree] = repository.tryLines(['for-each-ref', '--format=%(worktreepath)', ref]) ?? [];
    return worktree !== undefined && !ref.includes('*') && ref !== repository.follow('HEAD');
  }

  isBeingRebased(ref: string): boolean {
    const { repository } = this;
    return repository.disk.readText(repository.gitFile('rebase-merge/head-name'))?.trim() === ref;
  }

  private partUpTo(revision: string, { commits }: Tip): Tip {
    const [upstream] = this.tipOf(revision)?.commits ?? [];
    const shared = upstream ? this.repository.tryLines(['merge-base', upstream, ...commits]) : undefined;
    return { commits: shared ?? [], work: [] };
  }

  private previousBranch(): string {
    return this.repository.tryLines(['rev-parse', '--symbolic-full-name', '@{-1}'])?.[0] ?? '@{-1}';
  }

  private refNamed(name: string): string {
    if (name === 'HEAD' || name === '@') return this.switchedTo ?? (this.changed.size > 0 ? this.current : 'HEAD');
    if (name === '-' || name === '@{-1}') return this.switchedFrom ?? this.previousBranch();
    // Only an earlier switch changes whose upstream or reflog this is.
    if (name.startsWith('@{') && this.switchedTo) return this.switchedTo.replace(BRANCHES, '') + name;
    return [`refs/tags/${name}`, BRANCHES + name].find((ref) => this.changed.has(ref)) ?? name;
  }
}
