import { UserError } from '../model/errors.ts';
import { nearest } from '../model/spelling.ts';

export const HARNESS_NAMES = [
  'claude-code',
  'codex',
  'copilot',
  'cursor',
  'gemini',
  'dsh',
  'hermes',
  'openclaw',
  'opencode',
  'antigravity',
] as const;
export type HarnessName = (typeof HARNESS_NAMES)[number];

const ALIASES: Readonly<Record<string, HarnessName>> = {
  claude: 'claude-code',
  'copilot-cli': 'copilot',
  'gemini-cli': 'gemini',
  'deepseek-harness': 'dsh',
  'open-claw': 'openclaw',
  'open-code': 'opencode',
};

/** The harness that a user means; a usage error if there is none. */
export function harnessNamed(written: string): HarnessName {
  const folded = written.toLowerCase().replaceAll('_', '-');
  const name = HARNESS_NAMES.find((each) => each === folded || each === ALIASES[folded]);
  if (name) return name;
  const hint = `Did you mean "${nearest(written, HARNESS_NAMES)}"? Supported: ${HARNESS_NAMES.join(', ')}.`;
  throw new UserError(`Unknown harness "${written}". ${hint}`, 'usage');
}
