import { antigravity } from './antigravity/index.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { cursor } from './cursor/index.ts';
import { dsh } from './dsh/index.ts';
import { gemini } from './gemini/index.ts';
import type { Harness } from './harness.ts';
import { hermes } from './hermes/index.ts';
import type { HarnessName } from './names.ts';
import { openclaw } from './openclaw/index.ts';
import { opencode } from './opencode/index.ts';

export const HARNESSES: Readonly<Record<HarnessName, Harness>> = {
  'claude-code': claudeCode,
  codex,
  copilot,
  cursor,
  gemini,
  dsh,
  hermes,
  openclaw,
  opencode,
  antigravity,
};
