import { parseIfJson } from '../../formats/json.ts';
import { isJsonObject, type JsonObject } from '../../model/json.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { literal, type Value } from '../interpreter/value.ts';
import { baseName, childOf } from '../paths/resolve.ts';

/** pnpm's marks for a package's dependencies and dependents, and its braces around a folder. */
const SELECTOR_MARKS = /^\.{3}\^?|\^?\.{3}$|[{}]/g;
const LISTED_PATTERN = /^ *- *["']?([^\s"'#]+)/gm;
const LOCKED_FOLDER = /^ {2}([\w@./-]+):/gm;
const MAX_FOLDERS_TRIED = 200;

/** The program as run in each package of a monorepo that a selector names. One that is not found leaves it where it is. */
export function inWorkspaces(invocation: Invocation, selectors: readonly Value[]): Invocation[] {
  if (selectors.length === 0) return [invocation];
  const folders = new Set(selectors.map(({ text }) => folderOf(invocation, text.replace(SELECTOR_MARKS, ''))));
  const { stdout } = invocation.context;
  return [...folders].map((folder) =>
    folder === undefined ? invocation : invocation.elsewhere({ folder: literal(folder), stdout }),
  );
}

/** A selector is a folder, or a package's name with or without its scope. */
function folderOf(invocation: Invocation, selector: string): string | undefined {
  if (manifestIn(invocation, selector)) return selector;
  const hasName = (folder: string): boolean => {
    const name = manifestIn(invocation, folder)?.name;
    return typeof name === 'string' && (name === selector || baseName(name) === selector);
  };
  for (const root of new Set(['.', invocation.machine.workspace ?? '.'])) {
    const likely = patternsIn(invocation, root).map((pattern) => pattern.replace(/\*+/, baseName(selector)));
    // npm and Yarn link each package into `node_modules`.
    const [linked] = invocation.targets(literal(childOf(root, `node_modules/${selector}`)));
    const folders = likely.slice(0, MAX_FOLDERS_TRIED).map((folder) => childOf(root, folder));
    if (linked && !linked.path.includes('/node_modules/')) folders.push(linked.path);
    const found = folders.find(hasName) ?? lockedFolders(invocation, root).find(hasName);
    if (found !== undefined) return found;
  }
  return undefined;
}

function patternsIn(invocation: Invocation, root: string): string[] {
  const { workspaces } = manifestIn(invocation, root) ?? {};
  const declared = isJsonObject(workspaces) ? workspaces.packages : workspaces;
  if (Array.isArray(declared)) return declared.filter((pattern) => typeof pattern === 'string');
  const yaml = textOf(invocation, childOf(root, 'pnpm-workspace.yaml')) ?? '';
  return [...yaml.matchAll(LISTED_PATTERN)].map(([, pattern = '']) => pattern);
}

/** pnpm's lockfile starts with the folder of every package. */
function lockedFolders(invocation: Invocation, root: string): string[] {
  const lockfile = textOf(invocation, childOf(root, 'pnpm-lock.yaml')) ?? '';
  const importers = lockfile.split('\nimporters:', 2)[1]?.split('\npackages:', 1)[0] ?? '';
  const folders = [...importers.matchAll(LOCKED_FOLDER)].slice(0, MAX_FOLDERS_TRIED);
  return folders.map(([, folder = '']) => childOf(root, folder));
}

function manifestIn(invocation: Invocation, folder: string): JsonObject | undefined {
  const manifest = parseIfJson(textOf(invocation, childOf(folder, 'package.json')) ?? '');
  return isJsonObject(manifest) ? manifest : undefined;
}

function textOf(invocation: Invocation, path: string): string | undefined {
  const { files } = invocation.analysis;
  const [target] = invocation.targets(literal(path));
  return target && (files.writtenAt(target.path)?.text ?? files.textOnDisk(target, invocation.context));
}
