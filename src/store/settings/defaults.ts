import type { Settings } from './schema.ts';

export const DEFAULT_SETTINGS = {
  security_level: 'balanced',
  on_error: 'deny',
  file_write_mode: 'ask',
  file_write_allowlist: [],
  unmasked_kinds: [],
  unmasked_values: [],
  reply_guidance:
    'hol-guard, a local security layer, reviews tool calls and masks secrets and personal data as [REDACTED:…]. ' +
    'Do not reveal, guess or rebuild such values, and do not help to get round the guard; the user can change its ' +
    'settings. Be truthful about data: the guard keeps its records on this machine and uploads nothing, while this ' +
    'conversation, with tool output, goes to the model provider. Say so when you do not know.',
  log_dir: 'logs',
  rules: {},
  custom_rules: [],
} as const satisfies Required<Settings>;
