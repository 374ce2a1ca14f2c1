import { UserError } from '../model/errors.ts';
import { nearest } from '../model/spelling.ts';
import type { AgentProgram } from './entry.ts';
import { ANTIGRAVITY } from './harnesses/antigravity.ts';
import { CLAUDE_CODE } from './harnesses/claude-code.ts';
import { CODEX } from './harnesses/codex.ts';
import { COPILOT } from './harnesses/copilot.ts';
import { CURSOR } from './harnesses/cursor.ts';
import { DSH } from './harnesses/dsh.ts';
import { GEMINI } from './harnesses/gemini.ts';
import { HERMES } from './harnesses/hermes.ts';
import { OPENCLAW } from './harnesses/openclaw.ts';
import { OPENCODE } from './harnesses/opencode.ts';
import { PROGRAMS_WITHOUT_ADAPTER } from './without-adapter.ts';

/** Every harness that the guard can be installed in, in the order in which commands list them. */
export const CATALOG = [
  CLAUDE_CODE,
  CODEX,
  COPILOT,
  CURSOR,
  GEMINI,
  DSH,
  HERMES,
  OPENCLAW,
  OPENCODE,
  ANTIGRAVITY,
] as const;

export type HarnessName = (typeof CATALOG)[number]['name'];

export const HARNESS_NAMES: readonly HarnessName[] = CATALOG.map(({ name }) => name);

/** The harnesses, and the programs that have no adapter. */
export const AGENTS: readonly AgentProgram[] = [...CATALOG, ...PROGRAMS_WITHOUT_ADAPTER];

/** The harness that a user means; a usage error if there is none. */
export function harnessNamed(written: string): HarnessName {
  const folded = written.toLowerCase().replaceAll('_', '-');
  const entry = CATALOG.find(({ name, aliases }) => name === folded || aliases?.includes(folded));
  if (entry) return entry.name;
  const hint = `Did you mean "${nearest(written, HARNESS_NAMES)}"? Supported: ${HARNESS_NAMES.join(', ')}.`;
  throw new UserError(`Unknown harness "${written}". ${hint}`, 'usage');
}
