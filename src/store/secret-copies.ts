import { DAY_MS } from '../model/time.ts';
import { readIfPresent, writeAtomically } from '../system/files.ts';
import type { GuardHome } from './guard-home.ts';

/** The guard does not see a copy being cleaned by hand, so it forgets one after a day. */
const REMEMBERED_MS = DAY_MS;
const MOST_REMEMBERED = 200;

function read(home: GuardHome): [path: string, time: number][] {
  const lines = readIfPresent(home.path('secret-copies'))?.split('\n') ?? [];
  const entries = lines.map((line): [string, number] => [line.slice(line.indexOf(' ') + 1), Number.parseInt(line, 10)]);
  return entries.filter(([, time]) => Date.now() - time < REMEMBERED_MS);
}

/** Paths to which earlier calls copied a secret file. */
export function secretCopies(home: GuardHome): string[] {
  return read(home).map(([path]) => path);
}

export function updateSecretCopies(home: GuardHome, added: readonly string[], removed: readonly string[]): void {
  const kept = read(home).filter(([path]) => !added.includes(path) && !removed.includes(path));
  const entries = [...kept, ...added.map((path) => [path, Date.now()] as const)].slice(-MOST_REMEMBERED);
  writeAtomically(home.path('secret-copies'), entries.map(([path, time]) => `${time} ${path}\n`).join(''));
}
