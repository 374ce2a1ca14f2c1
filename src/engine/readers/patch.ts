import type { Invocation } from '../interpreter/invocation.ts';
import { literal } from '../interpreter/value.ts';

interface FilePatch {
  readonly path: string;
  readonly change: 'add' | 'update' | 'delete';
  readonly added: string[];
  readonly removed: string[];
  movedTo?: string;
}

/**
 * Reads a unified diff, a git diff, or the `*** Begin Patch` format of `apply_patch`.
 * `strip` is the number of leading folders to drop; without it, git's `a/` and `b/` are dropped.
 */
export function readPatch(invocation: Invocation, text: string, strip = Number.NaN): void {
  const lines = text.split(/\r?\n/);
  const isEnvelope = lines.some((line) => /^\s*\*\*\* (?:Add|Update|Delete) File:/.test(line));
  for (const patch of isEnvelope ? envelopePatches(lines) : diffPatches(lines, strip)) {
    invocation.analysis.step(invocation.context.depth);
    const path = literal(patch.path);
    const added = literal(patch.added.join('\n'));
    if (patch.change === 'delete') invocation.remove(path, false);
    else invocation.write(path, added, patch.change === 'add' ? 'replace' : 'edit', patch.removed.join('\n'));
    if (patch.movedTo) invocation.move(path, literal(patch.movedTo));
  }
}

function start(path: string, change: FilePatch['change']): FilePatch {
  return { path, change, added: [], removed: [] };
}

function collectLine(patch: FilePatch | undefined, line: string): void {
  if (line.startsWith('+')) patch?.added.push(line.slice(1));
  else if (line.startsWith('-')) patch?.removed.push(line.slice(1));
}

function envelopePatches(lines: readonly string[]): FilePatch[] {
  const patches: FilePatch[] = [];
  for (const line of lines) {
    const [, header, path = ''] = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):(.*)/.exec(line) ?? [];
    const current = patches.at(-1);
    if (header === 'Move to' && current) current.movedTo = path.trim();
    else if (header === 'Add File') patches.push(start(path.trim(), 'add'));
    else if (header) patches.push(start(path.trim(), header === 'Delete File' ? 'delete' : 'update'));
    else collectLine(current, line);
  }
  return patches;
}

function diffPatches(lines: readonly string[], strip: number): FilePatch[] {
  const patches: FilePatch[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const next = lines[at + 1] ?? '';
    if (line.startsWith('--- ') && next.startsWith('+++ ')) {
      const [before, after] = [headerPath(line, strip), headerPath(next, strip)];
      if (after === undefined) patches.push(start(before ?? '', 'delete'));
      else patches.push(start(after, before === undefined ? 'add' : 'update'));
      at++;
    } else if (line.startsWith('rename from ') && next.startsWith('rename to ')) {
      patches.push({ ...start(line.slice('rename from '.length), 'update'), movedTo: next.slice('rename to '.length) });
    } else {
      collectLine(patches.at(-1), line);
    }
  }
  return patches;
}

/** The path of a `---` or `+++` line; undefined for `/dev/null`. */
function headerPath(line: string, strip: number): string | undefined {
  const path = (line.slice(4).split('\t')[0] ?? '').trim().replace(/^"(.*)"$/, '$1');
  if (path === '/dev/null') return undefined;
  return Number.isNaN(strip) ? path.replace(/^[ab]\//, '') : path.split('/').slice(strip).join('/');
}
