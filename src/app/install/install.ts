import { createTwoFilesPatch } from 'diff';
import { secretsOfConfig } from '../../harnesses/inventory/secrets.ts';
import { UserError } from '../../model/errors.ts';
import type { Guard } from '../guard.ts';
import { harnessesNamed, projectSiteOf } from '../harnesses.ts';
import type { HarnessSurvey } from '../inventory/survey.ts';
import { survey } from '../inventory/survey.ts';
import { rewriteRecords } from '../receipts.ts';
import { trialWarnings } from '../resident/trial.ts';
import { currentWorkspace } from '../workspace.ts';
import { applyInstall, planInstall } from './apply-install.ts';
import { applyUninstall, planUninstall } from './apply-uninstall.ts';
import type { ConfigChange } from './config-file.ts';
import { installationsOf } from './installations.ts';

export interface InstallRequest {
  /** Without a name, every harness that is present, or that has the guard. */
  readonly harness?: string;
  readonly workspace?: string;
  readonly dryRun?: boolean;
}

/** What an install or an uninstall did to one harness, or would do. */
export interface HarnessChange {
  readonly harness: string;
  readonly title: string;
  readonly configPath: string;
  /** The change to the config as a masked patch; empty if there is none. */
  readonly diff: string;
  /** Whether the guard is installed, now that the request is done. */
  readonly isInstalled: boolean;
}

export interface InstallResult {
  readonly changes: readonly HarnessChange[];
  readonly launcher: string;
  readonly guardHome: string;
  readonly warnings: readonly string[];
}

/** Every plan is made before any is applied, so that one broken config changes nothing. */
export async function install(guard: Guard, request: InstallRequest, build: string): Promise<InstallResult> {
  const workspace = currentWorkspace(guard, request.workspace);
  const found = harnessesToGuard(guard, request.harness, workspace);
  if (found.length === 0)
    throw new UserError('No supported harness was found. Name one to install the guard ahead of it.');
  const plans = found.map(({ harness }) => planInstall(guard, harness));
  if (!request.dryRun) for (const plan of plans) await applyInstall(guard, plan, build);

  const obstacles = plans.flatMap(
    ({ harness, path }) => harness.obstacles?.(projectSiteOf(guard, workspace), path) ?? [],
  );
  const warnings = [
    ...obstacles.map((obstacle) => `The guard will not run here: ${obstacle}`),
    ...found.flatMap((each) => each.warnings),
    ...(request.dryRun ? [] : [...trialWarnings(guard), ...rewriteRecords(guard)]),
  ];
  return resultOf(guard, plans, warnings);
}

export function uninstall(guard: Guard, request: InstallRequest): InstallResult {
  const installed = installationsOf(guard);
  const harnesses = harnessesNamed(request.harness).filter(
    ({ name }) => request.harness !== undefined || name in installed,
  );
  const plans = harnesses.map((harness) => planUninstall(guard, harness));
  if (!request.dryRun) for (const plan of plans) applyUninstall(guard, plan);
  return resultOf(guard, plans, []);
}

/** The harness that was named, even if it is not here yet, or else those that are. */
export function harnessesToGuard(guard: Guard, name: string | undefined, workspace: string): HarnessSurvey[] {
  const surveys = harnessesNamed(name).map((harness) => survey(guard, harness, workspace));
  return surveys.filter(({ isPresent }) => isPresent || name !== undefined);
}

function resultOf(guard: Guard, plans: readonly ConfigChange[], warnings: readonly string[]): InstallResult {
  const installed = installationsOf(guard);
  const changes = plans.map((plan) => {
    const { name, title } = plan.harness;
    return { harness: name, title, configPath: plan.path, diff: diffOf(guard, plan), isInstalled: name in installed };
  });
  return { changes, launcher: guard.stores.runtime.launcher, guardHome: guard.stores.folder, warnings };
}

function diffOf(guard: Guard, { path, before, after }: ConfigChange): string {
  if (before === after) return '';
  const patch = createTwoFilesPatch(path, path, before ?? '', after ?? '');
  for (const text of [before, after]) if (text) guard.callSecrets.add(secretsOfConfig(path, text), text);
  // The library starts with an index line and a rule, which git's patches do not have.
  return guard.redactor.text(patch.slice(patch.indexOf('--- ')));
}
