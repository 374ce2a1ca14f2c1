import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI } from '../helpers/sandbox.ts';
import { installed, runIn } from './programs.ts';
import { scriptedModel } from './scripted-model.ts';

export const CLAUDE = installed('claude-code', `@anthropic-ai/claude-code-linux-${process.arch}/claude`);

/** Runs the real Claude Code in a sandbox, against a model that makes the given tool calls. */
export async function runClaude(box, steps, { prompt = 'Do the task.', finalText } = {}) {
  const model = await scriptedModel(steps, finalText);
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
  const args = ['-p', prompt, '--permission-mode', 'manual', '--allowedTools', 'Bash,Write,Edit,Read'];
  const { status, stdout, stderr } = await runIn(box, CLAUDE, args, env);
  expect(status, stdout + stderr).toBe(0);
  return { stdout, stderr, results: model.results(), requests: JSON.stringify(model.requests) };
}

export const bash = (command) => ['Bash', { command, description: 'A step' }];

/** Puts `hol-guard` on the sandbox's PATH, as a global install would. */
export function linkBinary(box) {
  mkdirSync(join(box.root, 'bin'));
  symlinkSync(CLI, join(box.root, 'bin/hol-guard'));
  box.env.PATH = `${join(box.root, 'bin')}:${box.env.PATH}`;
}
