import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { RunFolder } from '../../src/system/run-folder.ts';
import { guardIn } from './app.ts';
import { CLI, Sandbox } from './sandbox.ts';

export const runFolderOf = (box) => new RunFolder(join(box.guardHome, 'run', box.read('~/.hol-guard/bin/runtime')));

/** The process id of the resident that takes calls, if there is one. */
export function residentOf(box) {
  const generation = runFolderOf(box).running();
  return generation === undefined ? undefined : Number.parseInt(generation, 10);
}

export const mailboxOf = (box) => runFolderOf(box).mailboxOf(runFolderOf(box).running());

export async function until(isDone, timeout = 15_000) {
  const deadline = Date.now() + timeout;
  while (!isDone() && Date.now() < deadline) await delay(10);
  expect(isDone(), String(isDone)).toBeTruthy();
}

/** Sends an event that leaves no record, as any hook starts the resident. */
export async function startResident(box, command = box.hookCommand) {
  box.runUnder('exec', command, { input: '{"hook_event_name":"Notification"}' });
  await until(() => residentOf(box));
  return residentOf(box);
}

/** Installs the guard, without the second that the resident's trial takes, and starts the resident. */
export async function withResident(box = new Sandbox()) {
  const installed = box.run(process.execPath, [CLI, 'install', 'claude-code'], { env: { HOL_GUARD_RESIDENT: 'off' } });
  expect(installed).toMatchObject({ status: 0, stderr: '' });
  const { runtime } = guardIn(box).stores;
  runtime.saveTrial(runtime.current(), {});
  await startResident(box);
  return box;
}

/** The installed hook's command line, with a launcher that cannot start Node: what it answers is the resident's. */
export function residentOnly(box, shell = ['/bin/sh']) {
  const [launcher, ...args] = box.hookCommand;
  const path = join(dirname(launcher), 'resident-only');
  box.write({ [path]: readFileSync(launcher, 'utf8').replace(/^node=.*$/m, 'node=/bin/false') });
  return [...shell, path, ...args];
}

/** The same hook with its options in another order, which the launcher does not hand to the resident. */
export function nodeOnly(box) {
  const [launcher, hook, harnessOption, harness, ...rest] = box.hookCommand;
  return [launcher, hook, ...rest, harnessOption, harness];
}

/** The receipts as the journal has them, where one that was written twice would show. */
export function journalReceipts(box) {
  const folder = join(box.guardHome, 'journal');
  const lines = (existsSync(folder) ? readdirSync(folder) : []).flatMap((file) =>
    readFileSync(join(folder, file), 'utf8').split('\n'),
  );
  return lines.filter((line) => line.includes('"type":"receipt"')).map((line) => JSON.parse(line));
}
