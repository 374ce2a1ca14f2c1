import * as z from 'zod/mini';
import { describeMachine } from '../../engine/paths/machine.ts';
import { parseIfJson } from '../../formats/json.ts';
import { linesOf } from '../../formats/lines.ts';
import { lazy } from '../../model/lazy.ts';
import { MINUTE_MS } from '../../model/time.ts';
import { LocalDisk } from '../../system/disk.ts';
import { Git } from '../../system/git.ts';
import { sha256 } from '../../system/hash.ts';
import { projectRepositoryOf, realPath } from '../../system/workspace.ts';
import type { Guard } from '../guard.ts';
import { hashOf } from './session-notes.ts';

/** After this, git is asked again, since a value may have been committed meanwhile. */
const ANSWERS_KEPT_MS = 10 * MINUTE_MS;
/** Past it, a value is masked, which is always safe. */
const GIT_MS = 2000;
const MAX_ASKED = 500;
const MAX_COMMITS = 20_000;

const Answers = lazy(() => z.object({ time: z.number(), held: z.record(z.string(), z.boolean()) }));

/** Those of some e-mail addresses and phone numbers that a repository itself holds, as authors or in committed files. */
export function heldByRepository(guard: Guard, folder: string, values: readonly string[]): Set<string> {
  const top = values.length > 0 ? projectRepositoryOf(guard.userHome, realPath(folder), new LocalDisk()) : undefined;
  if (!top) return new Set();
  const { notes } = guard.stores;
  const noted = Answers().safeParse(parseIfJson(notes.read('held', sha256(top)) ?? '')).data;
  const answers = noted && Date.now() - noted.time < ANSWERS_KEPT_MS ? noted : { time: Date.now(), held: {} };
  const hashes = new Map([...new Set(values)].slice(0, MAX_ASKED).map((value) => [value, hashOf(guard, value)]));

  const open = [...hashes].filter(([, hash]) => answers.held[hash] === undefined);
  if (open.length > 0) {
    const git = new Git(describeMachine({ home: guard.userHome, workspace: top }), guard.machineRecord()?.git);
    const found = search(
      git,
      top,
      open.map(([value]) => value),
    );
    for (const [value, hash] of open) answers.held[hash] = found.has(value.toLowerCase());
    notes.leave('held', sha256(top), JSON.stringify(answers));
  }
  return new Set([...hashes].filter(([, hash]) => answers.held[hash]).map(([value]) => value));
}

/** Returns what it finds in small letters. */
function search(git: Git, top: string, values: readonly string[]): Set<string> {
  const deadline = Date.now() + GIT_MS;
  const ask = (args: readonly string[], input?: string): string =>
    git
      .spawn(top, args, { input, timeoutMs: deadline - Date.now() })
      ?.stdout.toString()
      .toLowerCase() ?? '';
  // The user is the author of the next commit.
  const questions = [
    ['log', '--all', `--max-count=${MAX_COMMITS}`, '--format=%ae%n%ce%n%(trailers:only)'],
    ['config', '--get-all', 'user.email'],
  ];
  const found = new Set<string>();
  const missing = (): string[] => values.filter((value) => !found.has(value.toLowerCase()));
  for (const question of questions) {
    if (missing().some((value) => value.includes('@')))
      for (const word of ask(question).split(/[\s<>]+/)) found.add(word);
  }
  if (missing().length === 0) return found;
  const inFiles = [
    'grep',
    '--no-color',
    '--no-line-number',
    '--no-column',
    '-I',
    '-h',
    '-o',
    '-w',
    '-F',
    '-f',
    '-',
    'HEAD',
    '--',
  ];
  return new Set([...found, ...ask(inFiles, linesOf(missing())).split('\n')]);
}
