import { mapStrings, redactJson } from '../redact/json.ts';
import { knownRules } from '../rules/late.ts';
import { recordEvent } from '../store/events.ts';
import type { GuardHome } from '../store/guard-home.ts';
import { loadSettings } from '../store/settings/load.ts';
import { lazy } from '../text/lists.ts';
import { asSideWork } from './side-work.ts';

const WITHHELD = '[hol-guard could not mask this text, and withheld it]';
/** These say what shape a result has, and a harness drops a replacement of the wrong shape. */
const SHAPE_KEYS = ['type', 'kind', 'tool_use_id', 'media_type', 'mimeType'];

export interface Output {
  readonly harness: string;
  /** The tool that produced it, or `model`. */
  readonly source: string;
  readonly value: unknown;
}

/** Masks what a tool or the model produced. Clean output comes back as the same value; a failure withholds the text. */
export function maskOutput(home: GuardHome, { harness, source, value }: Output): unknown {
  // An agent needs private addresses to reach a container, so they are masked only from `strict` up.
  const level = lazy(() => loadSettings(home, knownRules).settings.security_level ?? 'balanced');
  const redactor = home.redactor.without(() => (level() === 'strict' || level() === 'paranoid' ? [] : ['private-ip']));
  try {
    const masked = redactJson(redactor, value);
    if (masked === value) return value;
    const details = { source: home.sanitize(source), kinds: Object.fromEntries(redactor.hits) };
    asSideWork('record the masking', () => recordEvent(home, { name: 'redaction', harness, details }));
    return masked;
  } catch {
    return withheld(value);
  }
}

function withheld(value: unknown): unknown {
  try {
    return mapStrings(value, '', (text, place) =>
      SHAPE_KEYS.some((key) => place.endsWith(`\0${key}`)) || text === '' ? text : WITHHELD,
    );
  } catch {
    // Too deeply nested even to walk.
    return WITHHELD;
  }
}
