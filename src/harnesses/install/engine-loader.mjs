import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const guardHome = '{{guardHome}}';
let loaded;

/** Loads whichever runtime is current, on first use, and throws if it cannot. */
function engine() {
  try {
    loaded ??= loadRuntime(readFileSync(`${guardHome}/bin/runtime`, 'utf8'));
    return loaded;
  } catch (cause) {
    throw new Error('hol-guard cannot start. Ask the user to run "hol-guard install" again.', { cause });
  }
}

function loadRuntime(version) {
  return createRequire(`${guardHome}/`)(`${guardHome}/runtime/${version}/plugins.cjs`);
}

export { engine, guardHome };
