import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { withHome } from '../engine/paths/tilde.ts';
import type { Artifact } from '../model/records.ts';
import { commandLineOf } from './checks/launches.ts';
import { dangersOf } from './dangers.ts';
import { worstOf } from './grading.ts';
import { scanFolder } from './scan.ts';

/** The scanner's worst finding, or `clean`. Undefined for an artifact with neither a command nor a folder of its own. */
export function scanVerdictOn({ type, command, args, configPath }: Artifact, userHome: string): string | undefined {
  const path = withHome(configPath, userHome);
  const folder = type === 'skill' ? dirname(path) : path;
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  if (!command && !isFolder) return undefined;
  const found = command
    ? dangersOf({ kind: 'shell', dialect: 'bash', command: commandLineOf(command, args) }, 'automatic')
    : scanFolder(folder)
        .findings.all()
        .filter(({ rule }) => rule.category.includes('security'));
  return worstOf(found) ?? 'clean';
}
