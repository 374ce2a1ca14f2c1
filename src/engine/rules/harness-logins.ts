import type { EffectOf, Step } from '../interpreter/effect.ts';
import { originOf } from '../interpreter/value.ts';
import { displayPath, isWithin, type Machine } from '../paths/machine.ts';
import { isHarnessFolder } from '../paths/secret-files.ts';
import type { Match } from './rule.ts';

/** How far back the program that read a folder is looked for. */
const MAX_EVENTS_SEARCHED = 100;
const PLAIN_WORD = /[a-z]{3}/i;
const PART_OF_LOGIN = /token|key|secret|auth|passw|bearer|refresh|access|sk-|eyj/i;

/** Matches where all of a harness's folder is shown or copied away, or is searched for what its login would match. */
export function exposesHarnessLogin(effect: EffectOf<'show' | 'write'>, machine: Machine): Match | undefined {
  const folder = originOf(effect.content, 'secret-folder');
  if (!folder || !isHarnessFolder(folder.name, machine)) return undefined;
  if (effect.kind === 'write' && isBackup(effect.target.path, machine)) return undefined;
  if (folder.narrowed && searchesForOtherText(readerOf(effect, folder.name))) return undefined;
  return { subject: `the login in ${displayPath(folder.name, machine)}` };
}

function isBackup(path: string, machine: Machine): boolean {
  const { home, workspace } = machine;
  return isWithin(path, home, machine) && !(workspace && isWithin(path, workspace, machine));
}

function readerOf(effect: EffectOf<'show' | 'write'>, path: string): Step | undefined {
  let past = effect.earlier;
  for (let searched = 0; past && searched < MAX_EVENTS_SEARCHED; searched++, past = past.earlier) {
    if (past.event.kind === 'read' && past.event.target.path === path) return past.cause.step;
  }
  return undefined;
}

/** A redirect is opened before its command reads, so there the reader is not known. */
function searchesForOtherText(reader: Step | undefined): boolean {
  const search = reader?.args.find(({ text }) => !/^-|^\d+$/.test(text))?.text;
  return search === undefined || (PLAIN_WORD.test(search) && !PART_OF_LOGIN.test(search));
}
