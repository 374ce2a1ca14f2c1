import type { Site } from '../interpreter/effect.ts';
import type { Invocation, Launch } from '../interpreter/invocation.ts';
import type { Value } from '../interpreter/value.ts';
import { literal } from '../interpreter/value.ts';

/** A container's working folder is taken to be a project like ours, which cannot be looked at. */
export function inContainer(invocation: Invocation, site: Site, folder?: Value): Launch {
  return { site, folder: folder ?? literal(invocation.machine.workspace ?? '/app'), dialect: 'bash' };
}

/** A command on another machine starts in its home folder, which is taken to lie where ours does. */
export function onRemoteMachine(invocation: Invocation): Launch {
  return { site: 'remote', folder: literal(invocation.machine.home) };
}
