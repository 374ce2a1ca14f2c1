import { version } from '../../../package.json';
import { asksAboutDataSecurity } from '../../engine/security-questions.ts';
import { DEFAULT_SETTINGS } from '../../model/settings.ts';
import { Approvals } from '../../store/approvals.ts';
import { recordEvent } from '../../store/events.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { removeOldNotes } from '../../store/notes.ts';
import { loadSettings } from '../../store/settings/load.ts';
import { SnapshotStore } from '../../store/snapshots.ts';
import { asSideWork } from './side-work.ts';

/** Records that the guard is active in a new session. Returns what the user must be told. */
export function noteStart(home: GuardHome, harness: string, switches: object = {}): string[] {
  const { settings, problem } = loadSettings(home);
  const { security_level, on_error, file_write_mode, unmasked_kinds } = { ...DEFAULT_SETTINGS, ...settings };
  const details = { version, security_level, on_error, file_write_mode, unmasked_kinds, ...switches };
  return [
    ...(problem ? [problem] : []),
    ...asSideWork('write the log', () => recordEvent(home, { name: 'start', harness, details })),
    ...asSideWork('remove expired requests and snapshots', () => removeExpired(home)),
  ];
}

function removeExpired(home: GuardHome): void {
  // Listing them is what records the expired ones.
  new Approvals(home).pending();
  new Approvals(home).unused();
  removeOldNotes(home);
  new SnapshotStore(home).prune();
}

/** The rule to add to the model's context for this prompt, if it asks about data security. */
export function guidanceFor(home: GuardHome, harness: string, prompt: string): string | undefined {
  if (!asksAboutDataSecurity(prompt)) return undefined;
  const guidance = loadSettings(home).settings.reply_guidance ?? DEFAULT_SETTINGS.reply_guidance;
  if (guidance === '') return undefined;
  asSideWork('write the log', () => recordEvent(home, { name: 'guidance', harness, details: {} }));
  return guidance;
}
