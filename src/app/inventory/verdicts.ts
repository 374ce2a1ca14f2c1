import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { withHome } from '../../engine/paths/tilde.ts';
import type { Artifact } from '../../model/records.ts';
import { commandLineOf } from '../../scanner/checks/launches.ts';
import { dangersOf } from '../../scanner/dangers.ts';
import { worstOf } from '../../scanner/grading.ts';
import { scanFolder } from '../../scanner/scan.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import type { HarnessSurvey } from './survey.ts';

/** The scanner's worst finding, or `clean`. Undefined for an artifact with neither a command nor a folder of its own. */
function scanVerdictOn(home: GuardHome, { type, command, args, configPath }: Artifact): string | undefined {
  const path = withHome(configPath, home.userHome);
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

export function withVerdicts(home: GuardHome, found: HarnessSurvey): HarnessSurvey {
  return {
    ...found,
    artifacts: found.artifacts.map((artifact) => ({ ...artifact, scan: scanVerdictOn(home, artifact) })),
  };
}
