import { closeSync, existsSync, fstatSync, openSync, renameSync, statSync, writeSync } from 'node:fs';
import { resolve } from 'node:path';
import { withHome } from '../engine/paths/tilde.ts';
import { inertJson } from '../model/display.ts';
import type { GuardEvent } from '../model/records.ts';
import { DEFAULT_SETTINGS } from '../model/settings.ts';
import { makePrivateFolder } from '../system/files.ts';
import type { GuardHome } from './guard-home.ts';

const ROTATE_AT_BYTES = 10 * 1024 * 1024;
const OLD_FILES_KEPT = 5;

/** `security.log` takes every event, and `alerts.log` those that someone may need to act on. */
export function logPaths(home: GuardHome): [security: string, alerts: string] {
  const folder = resolve(
    home.folder,
    withHome(home.statedSettings().log_dir ?? DEFAULT_SETTINGS.log_dir, home.userHome),
  );
  return [resolve(folder, 'security.log'), resolve(folder, 'alerts.log')];
}

/** Writes one line, whatever the details hold. They must be sanitized already. */
export function writeLog(home: GuardHome, { time, name, harness, details }: GuardEvent): void {
  const isAlert =
    name === 'approval' ||
    details.approved_by !== undefined ||
    details.action === 'ask' ||
    details.action === 'deny' ||
    String(details.rule).startsWith('guard.');
  const line = `${time} ${name} ${harness} ${inertJson(details)}\n`;
  for (const path of logPaths(home).slice(0, isAlert ? 2 : 1)) appendLine(path, line);
}

function appendLine(path: string, line: string): void {
  if (!existsSync(path)) makePrivateFolder(resolve(path, '..'));
  const descriptor = openSync(path, 'a', 0o600);
  try {
    writeSync(descriptor, line);
    const { size, ino } = fstatSync(descriptor);
    // Another writer may have rotated the file since it was opened.
    if (size > ROTATE_AT_BYTES && statSync(path, { throwIfNoEntry: false })?.ino === ino) rotate(path);
  } finally {
    closeSync(descriptor);
  }
}

function rotate(path: string): void {
  for (let age = OLD_FILES_KEPT - 1; age >= 0; age--) {
    const from = age === 0 ? path : `${path}.${age}`;
    if (existsSync(from)) renameSync(from, `${path}.${age + 1}`);
  }
}
