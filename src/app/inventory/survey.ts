import { discover } from '../../harnesses/discover.ts';
import type { Detection, Harness } from '../../harnesses/harness.ts';
import type { Artifact } from '../../model/records.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { append } from '../../store/journal.ts';
import { now } from '../../system/clock.ts';

export interface HarnessSurvey extends Detection {
  readonly harness: Harness;
}

/** Looks at what a harness would load. Everything in the result is sanitized. */
export function survey(home: GuardHome, harness: Harness, workspace: string): HarnessSurvey {
  const { configPaths, artifacts, warnings, ...presence } = discover(harness, {
    home: home.userHome,
    env: process.env,
    workspace,
  });
  return {
    harness,
    ...presence,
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
