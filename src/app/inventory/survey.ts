import { discover } from '../../harnesses/discover.ts';
import type { Detection, Harness } from '../../harnesses/harness.ts';
import type { Artifact, RedactedArtifact } from '../../model/records.ts';
import type { Redacted, Sanitizer } from '../../model/redacted.ts';
import type { Guard } from '../guard.ts';
import { harnessesNamed, projectSiteOf } from '../harnesses.ts';

/** What a harness would load. Every text in it is redacted. */
export interface HarnessSurvey extends Detection {
  readonly harness: Harness;
  readonly artifacts: readonly RedactedArtifact[];
}

export function survey(guard: Guard, harness: Harness, workspace: string): HarnessSurvey {
  const { configPaths, artifacts, warnings, ...presence } = discover(harness, projectSiteOf(guard, workspace));
  return {
    harness,
    ...presence,
    configPaths: configPaths.map(guard.sanitize),
    artifacts: artifacts.map((artifact) => sanitized(guard, artifact)),
    warnings: warnings.map(guard.sanitize),
  };
}

/** Surveys one harness or all. Many read the same files, and one that is not on this machine does not list them again. */
export function surveyAll(guard: Guard, name: string | undefined, workspace: string): HarnessSurvey[] {
  const surveys = harnessesNamed(name).map((harness) => survey(guard, harness, workspace));
  const present = surveys.filter(({ isPresent }) => isPresent);
  const listed = new Set(present.flatMap(({ artifacts }) => artifacts.map(({ configPath }) => configPath)));
  return surveys.map((each) => {
    if (each.isPresent) return each;
    const artifacts = each.artifacts.filter(({ configPath }) => !listed.has(configPath));
    for (const { configPath } of artifacts) listed.add(configPath);
    return { ...each, artifacts };
  });
}

function sanitized({ sanitize, sanitizeIfGiven }: Guard, artifact: Artifact): RedactedArtifact {
  return {
    ...artifact,
    id: sanitize(artifact.id),
    name: sanitize(artifact.name),
    configPath: sanitize(artifact.configPath),
    command: sanitizeIfGiven(artifact.command),
    args: artifact.args?.map((arg, at, args) => sanitizedArgument(sanitize, arg, args[at - 1])),
    url: sanitizeIfGiven(artifact.url),
    transport: sanitizeIfGiven(artifact.transport),
    publisher: sanitizeIfGiven(artifact.publisher),
  };
}

/** An argument is a secret by the flag before it: `--token`, `abc123`. */
function sanitizedArgument(sanitize: Sanitizer, arg: string, previous = ''): Redacted {
  const flag = /^--[\w-]+$/.test(previous) ? `${previous} ` : '';
  const together = sanitize(flag + arg);
  return together.startsWith(flag) ? (together.slice(flag.length) as Redacted) : sanitize(arg);
}
