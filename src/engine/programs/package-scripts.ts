import { parseIfJson, parseLeniently } from '../../formats/json.ts';
import type { JsonObject } from '../../model/json.ts';
import { isJsonObject } from '../../model/json.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { inScript, reportIfTooLarge } from '../interpreter/running.ts';
import { isLiteral, literal, type Value } from '../interpreter/value.ts';
import { childOf, parentOf } from '../paths/resolve.ts';

interface Manifest {
  readonly folder: string;
  readonly path: string;
  readonly text: string;
  /** Set when the call itself wrote it, so that its scripts are not the project's. */
  readonly isWrittenByCall: boolean;
}

/** How many folders up a `package.json` is sought. */
const MAX_FOLDERS_SEARCHED = 16;

/** Follows a script of the nearest `package.json`, with its `pre` and `post` scripts. Returns false if there is none. */
export function runPackageScript(invocation: Invocation, name: string, args: readonly Value[]): boolean {
  const manifest = nearestManifest(invocation);
  if (!manifest) return false;
  const scripts = scriptsOf(manifest.text);
  for (const key of [`pre${name}`, name, `post${name}`]) {
    const entry = scripts[key];
    if (typeof entry !== 'string') continue;
    const scriptArgs = [literal('sh'), ...(key === name ? args : [])];
    const run = (script: Invocation): void =>
      script.shell(literal(`${entry} "$@"`), { folder: literal(manifest.folder) }, scriptArgs);
    if (manifest.isWrittenByCall) run(invocation);
    else inScript(invocation, { path: manifest.path, entry }, run);
  }
  return typeof scripts[name] === 'string';
}

function nearestManifest(invocation: Invocation): Manifest | undefined {
  const { context } = invocation;
  const { files } = invocation.analysis;
  let folder = context.folders[0] ?? '/';
  for (let searched = 0; searched < MAX_FOLDERS_SEARCHED; searched++) {
    const path = childOf(folder, 'package.json');
    const written = files.writtenAt(path);
    const isWrittenByCall = isLiteral(written);
    const text = isWrittenByCall ? written.text : files.textOnDisk({ path, glob: false }, context);
    if (text !== undefined) return { folder, path, text, isWrittenByCall };
    reportIfTooLarge(invocation, { path, glob: false });
    if (folder === parentOf(folder)) break;
    folder = parentOf(folder);
  }
  return undefined;
}

/** Bun also runs the scripts of a manifest that has comments or trailing commas. */
function scriptsOf(text: string): JsonObject {
  const manifest = parseIfJson(text) ?? parseLeniently(text);
  return isJsonObject(manifest) && isJsonObject(manifest.scripts) ? manifest.scripts : {};
}
