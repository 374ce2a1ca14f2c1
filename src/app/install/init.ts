import type { Guard } from '../guard.ts';
import { currentWorkspace } from '../workspace.ts';
import { applyInstall, planInstall } from './apply-install.ts';
import type { ConfigChange } from './config-file.ts';
import { healthOf } from './health.ts';
import type { InstallRequest } from './install.ts';
import { harnessesToGuard } from './install.ts';

export interface InitStep {
  readonly harness: string;
  readonly title: string;
  readonly configPath: string;
}

export interface InitOutcome extends InitStep {
  /** Why the harness is still not protected; empty if it is. */
  readonly problems: readonly string[];
}

export interface InitPlan {
  readonly steps: readonly InitStep[];
  readonly warnings: readonly string[];
  /** Installs from a build, and checks the result, one harness at a time. */
  apply(build: string): AsyncIterable<InitOutcome>;
}

/** Finds the harnesses to guard. Nothing changes until the plan is applied. */
export function planInit(guard: Guard, request: Omit<InstallRequest, 'dryRun'>): InitPlan {
  const workspace = currentWorkspace(guard, request.workspace);
  const found = harnessesToGuard(guard, request.harness, workspace);
  const stepOf = ({ harness, path }: ConfigChange): InitStep => ({
    harness: harness.name,
    title: harness.title,
    configPath: path,
  });
  return {
    steps: found.map(({ harness }) => stepOf(planInstall(guard, harness))),
    warnings: found.flatMap(({ warnings }) => warnings),
    async *apply(build) {
      for (const { harness } of found) {
        // The config may have been edited while the user was being asked.
        const change = planInstall(guard, harness);
        await applyInstall(guard, change, build);
        const { problems } = await healthOf(guard, harness, workspace);
        yield { ...stepOf(change), problems };
      }
    },
  };
}
