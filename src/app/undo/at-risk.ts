import { lstatSync, readdirSync, type Stats } from 'node:fs';
import type { Discard } from '../../engine/interpreter/effect.ts';
import { ANY_DEPTH } from '../../engine/paths/glob.ts';
import { displayPath, isWithin, type Machine } from '../../engine/paths/machine.ts';
import { placeOf } from '../../engine/paths/places.ts';
import { isBuildFolder, isPackageCache } from '../../engine/paths/regenerable.ts';
import { baseName, childOf, isKnown, parentOf } from '../../engine/paths/resolve.ts';
import { covers, fixedPart, segmentsOf, type Target } from '../../engine/paths/target.ts';
import { oneOf } from '../../engine/word-lists.ts';
import type { SavedFile, SavedRef } from '../../model/snapshot.ts';
import { MAX_SNAPSHOT_ENTRIES } from '../../model/snapshot.ts';
import { gitBlobId } from '../../system/hash.ts';
import type { LocalHost } from '../../system/local-host.ts';
import type { Destruction } from './destroys.ts';
import { refsAtRisk } from './refs.ts';

/** A search for the matches of a pattern looks at no more names than this. */
const MAX_NAMES_SEARCHED = 100_000;
/** Whoever shreds a file wants no copy of it. */
const shreds = oneOf('shred gshred srm wipe sdelete sdelete64');

/** The reason that no complete copy can be made. */
export class CannotSave extends Error {}

/** What tells the call's own result from newer work. */
type Successor = Pick<SavedFile, 'replacedBy' | 'discardedAt'>;

export interface FileAtRisk extends Successor {
  readonly stats: Stats;
}

/** Works out, without reading any file, which files and refs a call is about to destroy. */
export class AtRisk {
  readonly files = new Map<string, FileAtRisk>();
  readonly refs: SavedRef[] = [];
  /** The effects whose whole loss is gathered here. */
  readonly covered: Destruction[] = [];
  private namesSearched = 0;

  constructor(
    private readonly machine: Machine,
    private readonly host: LocalHost,
  ) {}

  add(effect: Destruction): void {
    const { site, step } = effect.cause;
    if (site !== 'local' || shreds(step?.program ?? '')) return;
    if (effect.kind === 'discard') {
      if (this.addDiscard(effect.discard, effect.folder)) this.covered.push(effect);
      return;
    }
    if (!isKnown(effect.target.path)) return;
    const written = effect.kind === 'write' && isKnown(effect.content.text) ? effect.content.text : undefined;
    const replacedBy = written === undefined ? undefined : gitBlobId(Buffer.from(written));
    // A write to a folder is a copy into it, of files that we cannot name.
    if (effect.kind === 'write' && this.host.kindOf(effect.target.path) === 'folder') return;
    this.addTarget(effect.target, effect.kind === 'delete' && effect.recursive, { replacedBy });
    this.covered.push(effect);
  }

  /** Returns false if what is discarded cannot all be saved. */
  private addDiscard(discard: Discard, folder: string): boolean {
    const paths = 'paths' in discard ? discard.paths : discard.what === 'worktree' ? [discard.tree] : [];
    if (!isKnown(folder) || !paths.every(({ path }) => isKnown(path))) return false;
    if (discard.what === 'worktree') {
      this.addTarget(discard.tree, true);
      return true;
    }
    if (this.isDisposable(folder)) return true;
    if (discard.what === 'stash' || discard.what === 'branch') {
      const refs = refsAtRisk(this.host, folder, discard);
      this.refs.push(...(refs ?? []));
      return refs !== undefined;
    }
    if (discard.what !== 'edits' && discard.what !== 'untracked') return false;
    if (discard.what === 'edits' && discard.stashes) return true;
    const entries = this.host.statusEntries(folder)?.filter(({ path, state, isEdited, isStaged, isMissing }) => {
      if (discard.what === 'untracked')
        return state === 'untracked' || (state === 'ignored' && discard.options.ignored !== 'keep');
      const isCovered = paths.length === 0 || paths.some((target) => covers(target, path, this.machine));
      return isCovered && (isEdited || (isStaged && (discard.staged || isMissing)));
    });
    if (!entries) throw new CannotSave('git could not say what would be discarded');
    for (const { path } of entries) {
      if (discard.what === 'edits') this.addPath(path, false, { discardedAt: this.host.commitAt(folder, 'HEAD') });
      else for (const target of paths) this.addMatches(path, target, true);
      if (discard.what === 'untracked' && this.files.has(path) && parentOf(path) !== folder)
        this.files.set(parentOf(path), { stats: lstatSync(parentOf(path)) });
    }
    // Only what is on disk is saved.
    return !(
      discard.what === 'edits' &&
      discard.staged &&
      entries.some((each) => each.isStaged && (each.isEdited || each.isMissing))
    );
  }

  private addTarget(target: Target, recursive: boolean, successor?: Successor): void {
    const start = fixedPart(target);
    if (this.isDisposable(start) || this.isRegenerable(start, displayPath(start, this.machine).split('/'))) return;
    if (target.glob) this.addMatches(start, target, recursive);
    else this.addPath(start, recursive, successor);
  }

  /** Adds whatever the target selects at or below `path`. */
  private addMatches(path: string, target: Target, recursive: boolean): void {
    if (++this.namesSearched > MAX_NAMES_SEARCHED) throw new CannotSave('the pattern reaches too many files');
    if (covers(target, path, this.machine)) {
      this.addPath(path, recursive);
      return;
    }
    const patterns = target.path.split('/').slice(0, path.split('/').length);
    const anyDepthAt = patterns.indexOf(ANY_DEPTH);
    const leading = { ...target, path: (anyDepthAt < 0 ? patterns : patterns.slice(0, anyDepthAt)).join('/') };
    if (!covers(leading, path, this.machine) || this.host.kindOf(path) !== 'folder') return;
    if (this.isRegenerable(path, [baseName(path)])) return;
    for (const name of readdirSync(path)) this.addMatches(childOf(path, name), target, recursive);
  }

  private addPath(path: string, recursive: boolean, successor?: Successor): void {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || isWithin(path, this.machine.guardHome, this.machine)) return;
    if (stats.isDirectory() ? !recursive : !stats.isFile() && !stats.isSymbolicLink()) return;
    if (stats.isDirectory() && !path.includes('/.git/') && this.isRegenerable(path, [baseName(path)])) return;
    this.files.set(path, { stats, ...successor });
    if (this.files.size > MAX_SNAPSHOT_ENTRIES) throw new CannotSave(`it is more than ${MAX_SNAPSHOT_ENTRIES} files`);
    if (stats.isDirectory()) for (const name of readdirSync(path)) this.addChild(childOf(path, name));
  }

  private addChild(path: string): void {
    // A name that is not valid UTF-8 is listed, but cannot be opened by what the listing gives.
    if (path.includes('\ufffd') && this.host.kindOf(path) === 'missing')
      throw new CannotSave('a file name is not valid text');
    this.addPath(path, true);
  }

  private isDisposable(path: string): boolean {
    const target = { path, glob: false };
    return placeOf(target, this.machine) === 'temp' || isPackageCache(segmentsOf(target, this.machine));
  }

  /** A build folder's name is not enough: a person may keep work of their own in `build`. */
  private isRegenerable(path: string, names: readonly string[]): boolean {
    if (!names.some(isBuildFolder)) return false;
    return (
      names.includes('node_modules') ||
      names.includes('__pycache__') ||
      this.host.unsavedWork({ target: { path, glob: false }, recursive: true, bulk: false })?.length === 0
    );
  }
}
