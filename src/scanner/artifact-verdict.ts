import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { withHome } from '../engine/paths/tilde.ts';
import type { Artifact } from '../model/records.ts';
import { commandLineOf, dangersOf } from './dangers.ts';
import { worstOf } from './grading.ts';
import { CATEGORIES } from './rule.ts';
import { scanFolder } from './scan.ts';

/** The scanner's worst finding, or `clean`. Undefined for an artifact with neither a command nor a folder of its own. */
export function scanVerdictOn({ type, command, args, configPath }: Artifact, userHome: string): string | undefined {
  if (command) {
    const line = commandLineOf(command, args);
    return worstOf(dangersOf({ kind: 'shell', dialect: 'bash', command: line }, 'automatic')) ?? 'clean';
  }
  const path = withHome(configPath, userHome);
  const folder = type === 'skill' ? dirname(path) : path;
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const findings = scanFolder(folder).findings.all();
  return worstOf(findings.filter(({ rule }) => CATEGORIES[rule.category].concerns === 'security')) ?? 'clean';
}
