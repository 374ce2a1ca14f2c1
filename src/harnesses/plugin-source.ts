import type { HookCommand } from './hook-command.ts';

/** The start of a plugin module: `engine()` loads whichever runtime is current, on first use, and throws if it cannot. */
export function engineLoader({ guardHome }: HookCommand): string {
  return `// Written by "hol-guard install", which replaces it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const guardHome = ${JSON.stringify(guardHome)};
let loaded;

function engine() {
  try {
    loaded ??= createRequire(guardHome + '/')(guardHome + '/runtime/' + readFileSync(guardHome + '/bin/runtime', 'utf8') + '/plugins.cjs');
    return loaded;
  } catch (cause) {
    throw new Error('hol-guard cannot start. Ask the user to run "hol-guard install" again.', { cause });
  }
}
`;
}
