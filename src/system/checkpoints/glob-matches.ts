import { ANY_DEPTH } from '../../engine/paths/glob.ts';
import type { Machine } from '../../engine/paths/machine.ts';
import { childOf } from '../../engine/paths/resolve.ts';
import type { Target } from '../../engine/paths/target.ts';
import { covers, fixedPart } from '../../engine/paths/target.ts';
import { attempt } from '../../model/errors.ts';
import { namesAt, statsAt } from './file-states.ts';

/** A search looks at no more names than this. */
const MAX_NAMES = 20_000;

/** What a pattern selects on disk, outside the folders that `skips` names. Undefined if there is too much to search. */
export function matchesOf(target: Target, machine: Machine, skips: (folder: string) => boolean): string[] | undefined {
  const patterns = target.path.split('/');
  const anyDepthAt = patterns.indexOf(ANY_DEPTH);
  const mayLeadToMatch = (path: string): boolean => {
    const depth = Math.min(path.split('/').length, anyDepthAt < 0 ? patterns.length : anyDepthAt);
    return covers({ path: patterns.slice(0, depth).join('/'), glob: true }, path, machine);
  };

  const matches: string[] = [];
  const queue = [fixedPart(target)];
  for (const path of queue) {
    if (queue.length > MAX_NAMES) return undefined;
    if (covers(target, path, machine)) matches.push(path);
    else if (mayLeadToMatch(path) && !skips(path)) for (const child of childrenOf(path)) queue.push(child);
  }
  return matches;
}

function childrenOf(path: string): string[] {
  const names = attempt(() => (statsAt(path)?.isDirectory() ? namesAt(path) : [])) ?? [];
  return names.map((name) => childOf(path, name));
}
