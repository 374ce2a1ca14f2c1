import type { Harness } from '../../harnesses/harness.ts';
import type { Runtime } from '../../model/stores.ts';
import { probe } from '../../system/processes.ts';
import type { Guard } from '../guard.ts';
import { hookArguments, hookCommand } from './hook-command.ts';

/** The rule that denies the call in a harness's probe. */
const PROBE_RULE = 'disk.wipe';

/** Runs the very command that is registered, with a call that must be denied. Says what is wrong if it is not. */
export function hookFailure(guard: Guard, harness: Harness): Promise<string | undefined> {
  const { command, args } = hookCommand(guard, harness.name);
  return denialFailure(guard, harness, command, args);
}

/** The same for a runtime that the launcher does not start yet. */
export function runtimeFailure(guard: Guard, harness: Harness, { boot }: Runtime): Promise<string | undefined> {
  return denialFailure(guard, harness, process.execPath, [boot, ...hookArguments(guard, harness.name)]);
}

/** Says so if the module that in-process plugins need does not load. */
export async function pluginEngineFailure(guard: Guard): Promise<string | undefined> {
  const engine = guard.stores.runtime.current()?.plugins;
  if (engine === undefined) return "The guard's runtime is missing.";
  const { stdout } = await probe(process.execPath, ['--print', 'typeof require(process.argv[1]).answer', engine], {
    env: {},
  });
  return stdout === 'function' ? undefined : `${engine} does not load.`;
}

/** Has a command answer a call that must be denied. */
export async function probeDenial(
  guard: Guard,
  harness: Harness,
  command: string,
  args: readonly string[],
): Promise<{ isDenied: boolean; complaint: string }> {
  const input = JSON.stringify(harness.probe(guard.userHome));
  const { stdout, complaint } = await probe(command, args, { env: guard.caller.env, input });
  return { isDenied: stdout.includes(PROBE_RULE), complaint };
}

/** The launcher never hands such a probe to the resident, so it shows that Node can answer. */
async function denialFailure(
  guard: Guard,
  harness: Harness,
  command: string,
  args: readonly string[],
): Promise<string | undefined> {
  const { isDenied, complaint } = await probeDenial(guard, harness, command, [...args, '--probe']);
  return isDenied ? undefined : `The installed hook did not deny a test call: ${complaint || 'it said nothing'}`;
}
