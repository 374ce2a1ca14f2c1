import { execFile, execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Sandbox } from '../helpers/sandbox.ts';
import { newerNode } from './programs.ts';
import { scriptedChatModel } from './scripted-chat-model.ts';

const PROGRAMS = resolve('.e2e/dsh/node_modules/.bin');
const NODE = newerNode();

export function dsh(box, args, more = {}) {
  const env = {
    ...box.env,
    PATH: `${dirname(NODE)}:${PROGRAMS}:/usr/bin:/bin`,
    DSH_TELEMETRY_DISABLED: '1',
    pnpm_config_fetch_retries: '0',
    ...more,
  };
  return new Promise((done) => {
    const report = (error, stdout, stderr) => done({ status: error?.code ?? 0, stdout, stderr });
    execFile(NODE, [join(PROGRAMS, 'dsh'), ...args], { cwd: box.project, env, timeout: 50_000 }, report).stdin.end();
  });
}

/** Runs the real headless dsh in a sandbox, against a model that makes the given tool calls. */
export async function runDsh(box, steps, { prompt = 'Do the task.', env, ...script } = {}) {
  const model = await scriptedChatModel(steps, script);
  // dsh's own sandbox is off unless a test says otherwise, so that only the guard can stop a call.
  const settings = {
    DEEPSEEK_API_KEY: 'dummy',
    DEEPSEEK_BASE_URL: `${model.url}/v1`,
    DSH_PERMISSION_MODE: 'danger-full-access',
    ...env,
  };
  const run = await dsh(box, ['--profile', 'headless', prompt], settings);
  return {
    ...run,
    results: model.results(),
    subtaskResults: model.subtaskResults(),
    requests: JSON.stringify(model.requests),
  };
}

export function guarded() {
  const box = new Sandbox();
  const { status, stderr } = box.cli('install', 'dsh');
  if (status !== 0) throw new Error(stderr);
  return box;
}

export const bash = (command) => ['bash', { command, description: 'A step' }];

export function addRow(box, row) {
  box.write({ '~/.dsh/cordis.patch.yml': `${box.read('~/.dsh/cordis.patch.yml')}- ${JSON.stringify(row)}\n` });
}

/** Adds a second plugin, whose `apply` has the given body. */
export function addPlugin(box, body) {
  box.write({ '~/other.mjs': `export const inject = ['tools'];\nexport function apply(ctx) { ${body} }` });
  addRow(box, { insert: [{ id: 'other', name: box.path('~/other.mjs') }] });
}

/** Every session that dsh has stored, as text. */
export function transcripts(box) {
  const folder = box.path('~/.dsh/sessions');
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.zstd'));
  return files
    .map((name) => execFileSync('zstd', ['-dc'], { input: readFileSync(join(folder, name)), encoding: 'utf8' }))
    .join('');
}
