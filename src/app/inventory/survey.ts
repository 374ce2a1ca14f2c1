import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Collector } from '../../harnesses/collector.ts';
import type { Detection, Harness } from '../../harnesses/harness.ts';
import type { Artifact } from '../../model/records.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { append } from '../../store/journal.ts';
import { now } from '../../system/clock.ts';
import { findProgram } from '../../system/programs.ts';

export interface HarnessSurvey extends Detection {
  readonly harness: Harness;
  /** The harness has settings, or its program is on the `PATH`. */
  readonly isPresent: boolean;
  readonly hasProgram: boolean;
}

/** Looks at what a harness would load. Everything in the result is sanitized. */
export function survey(home: GuardHome, harness: Harness, workspace: string): HarnessSurvey {
  const found = new Collector(harness.name);
  harness.detect(found, { home: home.userHome, workspace });
  const { configPaths, artifacts } = found;
  const warnings = [...found.warnings, ...pythonGuardWarnings(artifacts)];
  const hasProgram = findProgram(harness.program) !== undefined;
  return {
    harness,
    hasProgram,
    isPresent: hasProgram || existsSync(join(harness.folder(home.userHome), harness.presenceFile ?? '')),
    configPaths: configPaths.map(home.sanitize),
    artifacts: artifacts.map((artifact) => sanitized(home, artifact)),
    warnings: warnings.map(home.sanitize),
  };
}

/** Many harnesses read the same files. One that is not on this machine does not list them again. */
export function surveyAll(home: GuardHome, harnesses: readonly Harness[], workspace: string): HarnessSurvey[] {
  const surveys = harnesses.map((harness) => survey(home, harness, workspace));
  const listed = new Set(
    surveys.flatMap(({ isPresent, artifacts }) => (isPresent ? artifacts.map(({ configPath }) => configPath) : [])),
  );
  return surveys.map((each) => {
    if (each.isPresent) return each;
    const artifacts = each.artifacts.filter(({ configPath }) => !listed.has(configPath));
    for (const { configPath } of artifacts) listed.add(configPath);
    return { ...each, artifacts };
  });
}

/** Its hooks would review every call a second time, and its explicit allow skips the harness's own prompts. */
function pythonGuardWarnings(artifacts: readonly Artifact[]): string[] {
  const isTheirs = ({ type, command, args }: Artifact): boolean =>
    type === 'hook' &&
    /codex_plugin_scanner|(?:hol|plugin)-guard\S* (?:guard )?hook\b/.test([command, args].flat().join(' '));
  const paths = new Set(artifacts.filter(isTheirs).map(({ configPath }) => configPath));
  return [...paths].map(
    (path) => `${path} has hooks of the Python hol-guard. To remove them, run that program's own "uninstall --all".`,
  );
}

export function recordSurvey(home: GuardHome, { harness, artifacts }: HarnessSurvey, workspace: string): void {
  append(home, {
    type: 'survey',
    time: now(),
    harness: harness.name,
    workspace: home.sanitize(workspace),
    artifacts,
  });
}

function sanitized(home: GuardHome, artifact: Artifact): Artifact {
  const fields = Object.entries(artifact).map(([key, value]) => [
    key,
    typeof value === 'string' ? home.sanitize(value) : value,
  ]);
  return {
    ...Object.fromEntries(fields),
    args: artifact.args?.map((arg, at, args) => sanitizedArgument(home, arg, args[at - 1])),
  };
}

/** An argument is a secret by the flag before it: `--token`, `abc123`. */
function sanitizedArgument(home: GuardHome, arg: string, previous = ''): string {
  const flag = /^--[\w-]+$/.test(previous) ? `${previous} ` : '';
  const together = home.sanitize(flag + arg);
  return together.startsWith(flag) ? together.slice(flag.length) : home.sanitize(arg);
}
