import type { Deletion, History } from '../../engine/interpreter/effect.ts';
import { inOrder } from '../../engine/interpreter/history.ts';
import { ANY_DEPTH } from '../../engine/paths/glob.ts';
import { isWithin, type Machine } from '../../engine/paths/machine.ts';
import { parentOf } from '../../engine/paths/resolve.ts';
import { covers, emptiedFolder, fixedPart, type Target } from '../../engine/paths/target.ts';
import type { Loss } from '../../engine/rules/context.ts';
import { CannotLook } from './repository.ts';
import { movesWork, type Survey } from './survey.ts';
import { UnsavedWork } from './unsaved-work.ts';

const CASELESS_FIND_TEST = /^-i(?:name|path|wholename)$/;

/** True when paths pick out part of the project, and are not just a way to say all of it. */
export function namesPart(paths: readonly Target[], top: string | undefined, machine: Machine): boolean {
  const isWhole = (target: Target): boolean => top !== undefined && isWithin(top, emptiedFolder(target).path, machine);
  return paths.length > 0 && !paths.some(isWhole);
}

export function lostByDeletion(
  { target, recursive, bulk }: Pick<Deletion, 'target' | 'recursive' | 'bulk'>,
  earlier: History | undefined,
  survey: Survey,
): Loss {
  const { machine, disk } = survey;
  const history = beforeMoveOf(target, inOrder(earlier));
  const start = fixedPart(target);
  const kind = disk.kindOf(start);
  if (kind === 'missing' && !movesWork(history)) return [];
  const caseRule = bulk && history.some(searchesIgnoringCase) ? { ...machine, ignoresCase: true } : machine;
  const depth = depthOf(target.path);
  const includes = (path: string): boolean =>
    covers(target, path, caseRule) && (recursive || bulk || depthOf(path) === depth);
  const extent = { start, includes, entersCheckouts: true };
  const work = new UnsavedWork(survey, history, namesPart([target], machine.workspace, machine));
  return work.gather(() => {
    if (kind === 'unknown') throw new CannotLook();
    const top = disk.repositoryOf(kind === 'folder' ? start : parentOf(start));
    if (top) work.addCheckout(top, extent);
    else if (kind !== 'missing') work.addWithoutRepository(extent);
  });
}

/** The call's excess over what can be saved, once the files that a target names are counted in. */
export function excessWithFiles(target: Target, survey: Survey): Loss {
  const work = new UnsavedWork(survey, [], true);
  return work.gather(() => {
    for (const path of filesNamedBy(target, fixedPart(target), survey)) work.tallyNamed(path);
  });
}

function filesNamedBy(target: Target, path: string, survey: Survey): string[] {
  const patterns = target.path.split('/');
  const depth = depthOf(path);
  const leading = { ...target, path: patterns.slice(0, depth).join('/') };
  if (patterns.includes(ANY_DEPTH) || !covers(leading, path, survey.machine)) return [];
  const kind = survey.disk.kindOf(path);
  if (depth >= patterns.length) return kind === 'file' ? [path] : [];
  return kind === 'folder' ? survey.childrenOf(path).flatMap((child) => filesNamedBy(target, child.path, survey)) : [];
}

/** A delete of something that the call has moved is reported for its source too, which means the source as it was. */
function beforeMoveOf(target: Target, history: readonly History[]): readonly History[] {
  const moveAt = history.findIndex(({ event }) => event.kind === 'move' && event.target === target);
  return moveAt < 0 ? history : history.slice(0, moveAt);
}

function searchesIgnoringCase({ event, cause: { step } }: History): boolean {
  return event.kind === 'run' && (step?.args.some(({ text }) => CASELESS_FIND_TEST.test(text)) ?? false);
}

function depthOf(path: string): number {
  return path.split('/').length;
}
