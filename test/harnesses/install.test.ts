import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Sandbox } from '../helpers/sandbox.ts';

const SETTINGS = '~/.claude/settings.json';
const THEIR_HOOK = { matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }] };
const DANGER = { command: 'rm -rf ~' };

function installed(homeName) {
  const box = new Sandbox(homeName);
  expect(box.cli('install', 'claude-code').status).toBe(0);
  return box;
}

function runtimeFile(box, name) {
  return join(box.guardHome, 'runtime', readdirSync(join(box.guardHome, 'runtime'))[0], name);
}

test('install works in a home with spaces and quotes, and uninstall removes what it made', () => {
  const box = installed("it's my $home");
  expect(box.installedHook(box.payload('Bash', DANGER))).toMatchObject({ status: 2, decision: 'deny' });
  expect(box.installedHook(box.payload('Bash', { command: 'ls' }))).toMatchObject({
    status: 0,
    stdout: '',
    stderr: '',
  });
  expect(statSync(box.guardHome).mode & 0o777).toBe(0o700);
  expect(box.cli('uninstall', 'claude').status).toBe(0);
  expect(existsSync(box.path('~/.claude'))).toBe(false);
  expect(box.json('receipts').items).toHaveLength(2);
});

test.each([
  ['one line', JSON.stringify({ model: 'a', hooks: { PreToolUse: [THEIR_HOOK] } })],
  [
    'tabs, CRLF and a BOM',
    `\uFEFF${JSON.stringify({ hooks: { Stop: [THEIR_HOOK] }, z: 1 }, null, '\t').replaceAll('\n', '\r\n')}\r\n`,
  ],
  ['an empty file', ''],
])('settings in %s come back byte for byte, after a second install too', (_form, original) => {
  const box = new Sandbox().write({ [SETTINGS]: original });
  box.cli('install', 'claude-code');
  const once = box.read(SETTINGS);
  expect(once.includes('\r\n') && /[^\r]\n/.test(once), 'mixed line ends').toBe(false);
  box.cli('install', 'claude_code');
  expect(box.read(SETTINGS)).toBe(once);
  expect(box.json('status').harnesses[0].protected).toBe(true);
  box.cli('uninstall', 'claude-code');
  expect(box.read(SETTINGS)).toBe(original);
});

test('uninstall keeps what the user changed meanwhile, even after another install', () => {
  const box = installed();
  const settings = JSON.parse(box.read(SETTINGS));
  settings.hooks.PreToolUse.unshift(THEIR_HOOK);
  box.write({ [SETTINGS]: { ...settings, model: 'b' } });
  box.cli('install', 'claude-code');
  box.cli('uninstall', 'claude-code');
  expect(JSON.parse(box.read(SETTINGS))).toEqual({ hooks: { PreToolUse: [THEIR_HOOK] }, model: 'b' });
});

test('a linked settings file stays a link, with its permissions', () => {
  const box = new Sandbox().write({ '~/dotfiles/claude.json': '{}' });
  chmodSync(box.path('~/dotfiles/claude.json'), 0o664);
  mkdirSync(box.path('~/.claude'));
  symlinkSync('../dotfiles/claude.json', box.path(SETTINGS));
  box.cli('install', 'claude-code');
  expect(lstatSync(box.path(SETTINGS)).isSymbolicLink()).toBe(true);
  expect(statSync(box.path(SETTINGS)).mode & 0o777).toBe(0o664);
  expect(box.judge('echo {} > ~/dotfiles/claude.json').rule).toBe('guard.change');
});

test('broken settings are refused by file and line, and nothing is changed', () => {
  const text = '{\n  // mine\n}';
  const box = new Sandbox().write({ [SETTINGS]: text });
  expect(box.cli('install', 'claude-code')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('.claude/settings.json, line 2: comments are not allowed'),
  });
  expect(box.read(SETTINGS)).toBe(text);
  expect(existsSync(box.guardHome)).toBe(false);
});

test('--dry-run shows the diff and writes nothing; CLAUDE_CONFIG_DIR is honoured, and that file is protected', () => {
  const box = new Sandbox();
  box.env.CLAUDE_CONFIG_DIR = box.path('~/elsewhere');
  expect(box.cli('install', 'claude-code', '--dry-run').stdout).toMatch(/^\+ +"onFailure": "block"/m);
  expect(readdirSync(box.home)).toEqual(['app']);

  expect(box.json('install', 'claude-code').managed_install).toMatchObject({
    active: true,
    config_path: box.path('~/elsewhere/settings.json'),
  });
  expect(box.judge('rm ~/elsewhere/settings.json').rule).toBe('guard.change');
  expect(box.cli('uninstall', 'claude-code', '--dry-run').stdout).toMatch(/^- +"onFailure": "block"/m);
  expect(box.json('status').managed_harnesses).toBe(1);
});

describe('the launcher', () => {
  test('works once the package is gone, for the hook and the CLI', () => {
    const box = new Sandbox();
    const copy = join(box.root, 'package');
    for (const folder of ['bin', 'dist']) cpSync(folder, join(copy, folder), { recursive: true });
    symlinkSync(join(process.cwd(), 'node_modules'), join(copy, 'node_modules'));
    box.run(process.execPath, [join(copy, 'bin/hol-guard.js'), 'install', 'claude-code']);
    rmSync(copy, { recursive: true });

    expect(
      box.installedHook(box.payload('Bash', { command: `python3 -c "import os; os.system('reboot')"` })).decision,
    ).toBe('deny');
    const launcher = (...args) => box.run(join(box.guardHome, 'bin/hol-guard'), args, { env: { HOME: box.root } });
    expect(launcher('receipts').stdout).toContain('system.shutdown');
    expect(launcher('uninstall', 'claude-code').status).toBe(0);
    expect(existsSync(box.path(SETTINGS))).toBe(false);
  });

  test("ignores a project's environment, and finds Node again after it has moved, but never in the project", () => {
    const box = installed().write({ 'skip.js': 'process.exit(0)', 'loose/settings.toml': 'security_level = "gentle"' });
    const env = {
      NODE_OPTIONS: `--require ${box.path('skip.js')}`,
      HOME: box.project,
      HOL_GUARD_HOME: box.path('loose'),
      PATH: box.project,
      TMPDIR: box.home,
    };
    expect(box.installedHook(box.payload('Bash', { command: 'rm -rf ~/Documents' }), { env }).decision).toBe('deny');

    box.write({ node: '#!/bin/sh\necho function\nexit 100\n' });
    chmodSync(box.path('node'), 0o755);
    const launcher = box.read('~/.hol-guard/bin/hol-guard').replace(/^node=.*/m, 'node=/gone/node');
    const withoutUsualPlaces = launcher.replace(/ \/(?:opt|usr)\S+\/node\b/g, '');
    box.write({ '~/.hol-guard/bin/hol-guard': withoutUsualPlaces });
    const call = (PATH) => box.installedHook(box.payload('Bash', DANGER), { env: { PATH } });

    expect(call(`${box.project}:.`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Node 20.20 or later was not found'),
    });
    expect(call(`${box.project}:${box.env.PATH}`).decision).toBe('deny');
    expect(call('').decision, 'it is remembered').toBe('deny');
  });

  test('survives a damaged code cache, and denies with a damaged runtime, which status reports and install mends', () => {
    const box = installed();
    const caches = runtimeFile(box, 'cache');
    const cache = join(
      caches,
      readdirSync(caches).find((name) => name.startsWith('hook')),
    );
    writeFileSync(cache, Buffer.from(box.read(cache), 'latin1').fill(0xff, 64));
    expect(box.installedHook(box.payload('Bash', DANGER)).decision).toBe('deny');

    const ordinary = box.payload('Bash', { command: 'ls' });
    const damages = {
      missing: () => rmSync(join(box.guardHome, 'runtime'), { recursive: true }),
      'doing nothing': () => writeFileSync(runtimeFile(box, 'boot.cjs'), '//'),
      'cut short': () => writeFileSync(runtimeFile(box, 'hook.cjs'), '(function ('),
    };
    for (const [state, damage] of Object.entries(damages)) {
      damage();
      expect(box.installedHook(ordinary), state).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('hol-guard install'),
      });
      expect(box.cli('status').stdout, state).toContain('NOT PROTECTED');
      box.cli('install', 'claude-code');
      expect(box.installedHook(ordinary).status, state).toBe(0);
    }
  });
});
