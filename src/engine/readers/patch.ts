import type { Invocation } from '../interpreter/invocation.ts';
import { literal } from '../interpreter/value.ts';

interface FilePatch {
  readonly path: string;
  readonly change: 'add' | 'update' | 'delete';
  readonly added: string[];
  readonly removed: string[];
  movedTo?: string;
}

const ENVELOPE_FILE_HEADER = /^\s*\*\*\* (?:Add|Update|Delete) File:/;
const ENVELOPE_HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):(.*)/;

/**
 * Reads a unified diff, a git diff, or the `*** Begin Patch` format of `apply_patch`.
 * `strip` is the number of leading folders to drop; without it, git's `a/` and `b/` are dropped.
 */
export function readPatch(invocation: Invocation, text: string, strip?: number): void {
  const lines = text.split(/\r?\n/);
  const isEnvelope = lines.some((line) => ENVELOPE_FILE_HEADER.test(line));
  for (const patch of isEnvelope ? envelopePatches(lines) : diffPatches(lines, strip)) {
    invocation.countStep();
    const path = literal(patch.path);
    const added = literal(patch.added.join('\n'));
    if (patch.change === 'delete') invocation.remove(path);
    else invocation.write(path, added, patch.change === 'add' ? 'replace' : 'edit', patch.removed.join('\n'));
    if (patch.movedTo) invocation.move(path, literal(patch.movedTo));
  }
}

function emptyPatch(path: string, change: FilePatch['change']): FilePatch {
  return { path, change, added: [], removed: [] };
}

function collectLine(patch: FilePatch | undefined, line: string): void {
  if (line.startsWith('+')) patch?.added.push(line.slice(1));
  else if (line.startsWith('-')) patch?.removed.push(line.slice(1));
}

function envelopePatches(lines: readonly string[]): FilePatch[] {
  const patches: FilePatch[] = [];
  for (const line of lines) {
    const [, header, path = ''] = ENVELOPE_HEADER.exec(line) ?? [];
    const current = patches.at(-1);
    if (header === 'Move to' && current) current.movedTo = path.trim();
    else if (header === 'Add File') patches.push(emptyPatch(path.trim(), 'add'));
    else if (header) patches.push(emptyPatch(path.trim(), header === 'Delete File' ? 'delete' : 'update'));
    else collectLine(current, line);
  }
  return patches;
}

function diffPatches(lines: readonly string[], strip: number | undefined): FilePatch[] {
  const patches: FilePatch[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const next = lines[at + 1] ?? '';
    if (line.startsWith('--- ') && next.startsWith('+++ ')) {
      const before = headerPath(line, strip);
      const after = headerPath(next, strip);
      if (after === undefined) patches.push(emptyPatch(before ?? '', 'delete'));
      else patches.push(emptyPatch(after, before === undefined ? 'add' : 'update'));
      at++;
    } else if (line.startsWith('rename from ') && next.startsWith('rename to ')) {
      patches.push({
        ...emptyPatch(line.slice('rename from '.length), 'update'),
        movedTo: next.slice('rename to '.length),
      });
    } else {
      collectLine(patches.at(-1), line);
    }
  }
  return patches;
}

/** The path of a `---` or `+++` line; undefined for `/dev/null`. */
function headerPath(line: string, strip: number | undefined): string | undefined {
  // A tab sets off the time stamp.
  const [written = ''] = line.slice('--- '.length).split('\t');
  const path = written.trim().replace(/^"(.*)"$/, '$1');
  if (path === '/dev/null') return undefined;
  return strip === undefined ? path.replace(/^[ab]\//, '') : path.split('/').slice(strip).join('/');
}
