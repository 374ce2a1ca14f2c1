import type { HarnessName } from '../catalog/index.ts';
import { antigravity } from './adapters/antigravity/index.ts';
import { claudeCode } from './adapters/claude-code/index.ts';
import { codex } from './adapters/codex/index.ts';
import { copilot } from './adapters/copilot/index.ts';
import { cursor } from './adapters/cursor/index.ts';
import { dsh } from './adapters/dsh/index.ts';
import { gemini } from './adapters/gemini/index.ts';
import { hermes } from './adapters/hermes/index.ts';
import { openclaw } from './adapters/openclaw/index.ts';
import { opencode } from './adapters/opencode/index.ts';
import type { Harness } from './harness.ts';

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
