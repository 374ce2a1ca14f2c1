import { readdirSync } from 'node:fs';
import type { Machine } from '../engine/paths/machine.ts';
import { isWithin } from '../engine/paths/machine.ts';
import { isBuildFolder } from '../engine/paths/regenerable.ts';
import { baseName, childOf } from '../engine/paths/resolve.ts';
import { isSecretFileName } from '../engine/paths/secret-files.ts';
import { attempt } from '../model/errors.ts';

/** Secret files lie at the top of a project or of its packages, so a shallow search finds nearly all. */
const MAX_FOLDERS = 2000;
const MAX_DEPTH = 5;
/** Terraform's state holds every resource's name and id, which an agent has to see. */
const STATE_FILE = /\.tfstate(?:\.backup)?$/;

function isFileOfSecrets(path: string, machine: Machine): boolean {
  const name = baseName(path);
  return (
    (isSecretFileName(name) || name === '.npmrc') &&
    !STATE_FILE.test(name) &&
    !isWithin(path, machine.guardHome, machine)
  );
}

/** The secret files in a folder, and with `depth` in those below it, the nearest first. */
export function findSecretFiles(top: string, machine: Machine, depth = MAX_DEPTH): string[] {
  const files: string[] = [];
  const folders = [{ folder: top, level: 0 }];
  for (const { folder, level } of folders) {
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = childOf(folder, entry.name);
      if (!entry.isDirectory()) {
        if (isFileOfSecrets(path, machine)) files.push(path);
      } else if (level < depth && folders.length < MAX_FOLDERS && entry.name !== '.git' && !isBuildFolder(entry.name)) {
        folders.push({ folder: path, level: level + 1 });
      }
    }
  }
  return files;
}
