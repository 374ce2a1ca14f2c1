import { existsSync, readdirSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { DAY_MS } from '../model/time.ts';
import { makePrivateFolder, readIfPresent } from '../system/files.ts';
import type { GuardHome } from './guard-home.ts';

const KEPT_MS = 7 * DAY_MS;

/** What one hook process leaves for a later one: a prompt that awaits its answer, a call that has passed, a start folder. */
export type Topic = 'prompted' | 'passed' | 'started';

function pathOf(home: GuardHome, topic: Topic, key: string): string {
  const plain = Array.from(key.slice(-200), (character) =>
    character < '0' || character > 'z' || ':<>?\\'.includes(character) ? '_' : character,
  );
  return home.path('notes', `${topic}-${plain.join('')}`);
}

export function leaveNote(home: GuardHome, topic: Topic, key: string, text = ''): void {
  if (!existsSync(home.path('notes'))) makePrivateFolder(home.path('notes'));
  writeFileSync(pathOf(home, topic, key), text, { mode: 0o600 });
}

export function readNote(home: GuardHome, topic: Topic, key: string): string | undefined {
  return readIfPresent(pathOf(home, topic, key));
}

/** Reads a note and removes it. */
export function takeNote(home: GuardHome, topic: Topic, key: string): string | undefined {
  const text = readNote(home, topic, key);
  if (text !== undefined) unlinkSync(pathOf(home, topic, key));
  return text;
}

/** Some notes are never taken, as when a prompt is refused and no event tells of it. */
export function removeOldNotes(home: GuardHome): void {
  for (const name of existsSync(home.path('notes')) ? readdirSync(home.path('notes')) : []) {
    const stats = statSync(home.path('notes', name), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > KEPT_MS) unlinkSync(home.path('notes', name));
  }
}
