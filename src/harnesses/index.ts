import { claudeCode } from './claude-code/index.ts';
import { dsh } from './dsh/index.ts';
import type { Harness } from './harness.ts';
import type { HarnessName } from './names.ts';

export const HARNESSES: Readonly<Record<HarnessName, Harness>> = { 'claude-code': claudeCode, dsh };
