import { tmpdir } from 'node:os';
import type { Installation, MachineRecord } from '../../model/installation.ts';
import { FORMAT_VERSION } from '../../model/records.ts';
import { findProgram } from '../../system/programs.ts';
import { realPath } from '../../system/workspace.ts';
import type { Guard } from '../guard.ts';

/** What is installed now, by harness. It is read afresh, since a request can install several. */
export function installationsOf({ stores }: Guard): MachineRecord['installations'] {
  return stores.installs.read()?.installations ?? {};
}

/** Records or forgets one harness, together with the present facts of the machine. */
export function saveInstallation(guard: Guard, harness: string, installation: Installation | undefined): void {
  const { [harness]: _replaced, ...others } = installationsOf(guard);
  guard.stores.installs.write({
    v: FORMAT_VERSION,
    home: guard.userHome,
    temp: realPath(tmpdir()),
    git: findProgram('git', guard.caller.env),
    installations: installation ? { ...others, [harness]: installation } : others,
  });
}
