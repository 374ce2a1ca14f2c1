import { now } from '../../system/clock.ts';

// The JSON that `--json` prints. Its field names are those of the Python hol-guard, whose callers read them, and they
// stand only in this folder. Fields for what this guard does not have are present and empty.

export const POLICY_ACTIONS = { allow: 'allow', warn: 'warn', ask: 'review', deny: 'block' } as const;

export function withTimestamp(value: object): object {
  return { generated_at: now(), ...value };
}
