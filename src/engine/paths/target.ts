import { lazy } from '../../model/lazy.ts';
import { ANY_DEPTH, hasWildcard, isBareWildcard, matchesName, matchesWildcard } from './glob.ts';
import { isWithin, type Machine } from './machine.ts';
import { baseName, parentOf } from './resolve.ts';

/** A file, a folder, or all that a pattern selects. */
export interface Target {
  /** Canonical; it may hold UNKNOWN, and wildcards when `glob` is set. */
  readonly path: string;
  readonly glob: boolean;
}

/** How a target stands to a location: it is that location, lies inside it, or is a folder above it. */
export type Containment = 'same' | 'inside' | 'above';

/** A target split for comparing with location tables, in lower case. */
export interface PathSegments {
  readonly glob: boolean;
  /** Segments below the root or drive. */
  readonly fromRoot: readonly string[];
  /** Segments below a home folder, the user's or anyone else's. */
  readonly fromHome: readonly string[] | undefined;
}

const knownSegments = new WeakMap<Target, PathSegments>();

/** A target belongs to one review, and so to one machine; the many tables that ask about it share one answer. */
export function segmentsOf(target: Target, machine: Machine): PathSegments {
  const segments = knownSegments.get(target) ?? locate(target, machine);
  knownSegments.set(target, segments);
  return segments;
}

function locate({ path, glob }: Target, machine: Machine): PathSegments {
  const fromRoot = foldedSegments(path);
  let homeDepth: number | undefined;
  if (isWithin(path, machine.home, machine)) homeDepth = foldedSegments(machine.home).length;
  else if (fromRoot[0] === 'home' || fromRoot[0] === 'users') homeDepth = 2;
  else if (fromRoot[0] === 'root') homeDepth = 1;
  const isInHome = homeDepth !== undefined && fromRoot.length >= homeDepth;
  return { glob, fromRoot, fromHome: isInHome ? fromRoot.slice(homeDepth) : undefined };
}

/** Lower-case segments without the root. WSL's `/mnt/c` and a share such as `//host/C$` count as drives. */
function foldedSegments(path: string): string[] {
  const belowRoot = path.toLowerCase().replace(/^(?:[a-z]:|\/mnt\/[a-z]|\/\/[^/]+\/[a-z]\$)(?=\/|$)/, '');
  return belowRoot.split('/').filter(Boolean);
}

/** Says how a target stands to the closest of a table's locations. */
export type LocationTable = (segments: PathSegments) => Containment | undefined;

/** A table of paths. Each starts with `/` or `~/` and may use `*` within a segment; case does not matter. */
export function locations(paths: readonly string[]): LocationTable {
  const entries = lazy(() =>
    paths.map((path) => {
      const [start, ...names] = path.toLowerCase().split('/');
      return { isInHome: start === '~', hasPlainStart: !names[0]?.includes('*'), names };
    }),
  );
  return (segments) => {
    let best: Containment | undefined;
    for (const { isInHome, names, hasPlainStart } of entries()) {
      const own = isInHome ? segments.fromHome : segments.fromRoot;
      if (hasPlainStart && !segments.glob && own?.length && own[0] !== names[0]) continue;
      const found = own && segmentContainment(own, segments.glob, names);
      if (found === 'same') return found;
      if (found === 'inside' || best === undefined) best = found;
    }
    return best;
  };
}

/** How a target stands to one canonical path. */
export function containmentOf(target: Target, path: string): Containment | undefined {
  const driveOf = (each: string): string => (each[1] === ':' ? each.charAt(0) : '');
  if (driveOf(target.path) !== driveOf(path)) return undefined;
  return segmentContainment(
    knownSegments.get(target)?.fromRoot ?? foldedSegments(target.path),
    target.glob,
    foldedSegments(path),
  );
}

export function isAtOrInside(found: Containment | undefined): boolean {
  return found === 'same' || found === 'inside';
}

function segmentContainment(
  own: readonly string[],
  glob: boolean,
  location: readonly string[],
): Containment | undefined {
  for (let index = 0; index < location.length; index++) {
    const segment = own[index];
    if (segment === undefined) return 'above';
    if (glob && segment === ANY_DEPTH) return containmentAtAnyDepth(own.at(-1) ?? '*', location.slice(index));
    if (!segmentMeets(segment, glob, location[index] ?? '')) return undefined;
  }
  return own.length === location.length ? 'same' : 'inside';
}

function containmentAtAnyDepth(name: string, remaining: readonly string[]): Containment | undefined {
  if (isBareWildcard(name)) return 'above';
  const last = remaining.at(-1) ?? '';
  // A search by extension (`*.json`) is not aimed at any one file.
  return !name.startsWith('*.') && last !== '*' && matchesWildcard(name, last) ? 'same' : undefined;
}

function segmentMeets(segment: string, glob: boolean, expected: string): boolean {
  if (segment === expected) return true;
  if (expected.includes('*') && matchesWildcard(expected, segment)) return true;
  return glob && hasWildcard(segment) && matchesName(segment, expected);
}

/** The deepest folder of a target that holds no wildcard. */
export function fixedPart({ path, glob }: Target): string {
  const firstWildcard = glob ? path.search(/[*?[]/) : -1;
  return firstWildcard < 0 ? path : parentOf(path.slice(0, firstWildcard + 1));
}

/** For `folder/*`, the folder that loses all its contents; else the target itself. */
export function emptiedFolder(target: Target): Target {
  let { path } = target;
  while (target.glob && isBareWildcard(baseName(path))) path = parentOf(path);
  return { path, glob: target.glob && hasWildcard(path) };
}

/** True when `path` is selected by the target, or lies inside something that is. */
export function covers(target: Target, path: string, machine: Machine): boolean {
  if (!target.glob) return isWithin(path, target.path, machine);
  const fold = (text: string): string[] => (machine.ignoresCase ? text.toLowerCase() : text).split('/');
  const names = fold(path);
  const patterns = fold(target.path);
  const skipsHidden = machine.platform !== 'windows';
  for (const [index, pattern] of patterns.entries()) {
    if (pattern === ANY_DEPTH) return names.slice(index).some((name) => matchesWildcard(patterns.at(-1) ?? '*', name));
    const name = names[index];
    // A pattern that matches nothing stays as written, and so names a folder such as `[id]`.
    if (name === pattern) continue;
    if (name === undefined || !(skipsHidden ? matchesName : matchesWildcard)(pattern, name)) return false;
  }
  return true;
}
