import type { EffectOf, History, Write } from '../interpreter/effect.ts';
import { holdsSecret, originOf, type Value } from '../interpreter/value.ts';
import { isWithin, type Machine } from '../paths/machine.ts';
import { isKnown } from '../paths/resolve.ts';
import type { Addition, Passage } from './addition.ts';
import { type ChangedFile, NextCommit, stagingsIn } from './next-commit.ts';

const MAX_NAMED = 500;

/** `onDisk` is the text at the file's source, where it could be read. */
export function additionOf({ path, isNew, source, written = [], addedBy }: ChangedFile, onDisk?: string): Addition {
  const passages: Passage[] = onDisk === undefined ? [] : [{ text: onDisk, firstLine: 1 }];
  for (const { mode, content } of written) {
    passages.push({ text: content.text, firstLine: mode === 'replace' ? 1 : undefined });
    passages.push({ text: originOf(content, 'edit-script')?.name ?? '' });
  }
  const isReadCopy = ({ mode }: Write): boolean => mode === 'replace' && onDisk !== undefined;
  const unseen = written.filter((write) => !isKnown(write.content.text) && !isReadCopy(write));
  const hasUnseenPart = unseen.length > 0 || (source !== undefined && onDisk === undefined);
  const filledFrom = unseen.map(({ content }) => wholeSecretIn(content)).find((name) => name && name !== path);
  return { path, isNew, passages, hasUnseenPart, filledFrom, addedBy };
}

function wholeSecretIn(content: Value): string | undefined {
  const origin = holdsSecret(content) ? originOf(content, 'key', 'config', 'token', 'environment') : undefined;
  return origin?.narrowed || originOf(content, 'edit-script') ? undefined : origin?.name;
}

/** What the text of a call alone shows a commit to take: the files that it stages by name, and those that it writes. */
export function additionsShown(commit: EffectOf<'commit'>, changes: readonly History[], machine: Machine): Addition[] {
  const isNear = (folder: string): boolean =>
    isWithin(folder, commit.folder, machine) || isWithin(commit.folder, folder, machine);
  const own = changes.filter(({ event }) => !('folder' in event) || isNear(event.folder));
  const named = [...stagingsIn(own).flatMap(({ paths }) => paths), ...(commit.only ?? [])].filter(({ glob }) => !glob);
  const files = named.map(({ path }): ChangedFile => ({ path, state: 'untracked', isNew: true, source: path }));
  const isNamed = (path: string): boolean => named.some((each) => each.path === path);
  const { staged } = new NextCommit(files.slice(0, MAX_NAMED), machine, () => false).follow(own, commit);
  return [...staged.values()]
    .filter(({ path }) => isNamed(path) || isWithin(path, machine.workspace ?? commit.folder, machine) || isNear(path))
    .map((file) => additionOf({ ...file, addedBy: isNamed(file.path) ? undefined : file.addedBy }));
}
