import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import fastGlob from 'fast-glob';
import { describe, expect, test } from 'vitest';
import { commandsOn } from '../helpers/docs.ts';
import { connect } from '../helpers/mcp-client.ts';
import { Sandbox } from '../helpers/sandbox.ts';
import { NPM, REGISTRY_ENV } from './registry.ts';

const NODES = [process.execPath, process.env.E2E_NODE]
  .filter(Boolean)
  .map((node) => ({ node, version: execaSync(node, ['--version']).stdout }));

const SOURCE_FILES = ['**/*.{ts,map}', '{src,test,bench,docs}/**'];
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall'];

/** What a commit of the working tree would hold. */
function checkoutFiles() {
  const { stdout: files } = execaSync('git', ['ls-files', '--cached', '--others', '--exclude-standard'], {
    lines: true,
  });
  return files.filter((file) => existsSync(file));
}

/** A user with Node, npm and git, no compiler, a global prefix of their own, and a fresh clone in `~/source`. */
function newUser(node) {
  const box = new Sandbox().withOnly({ node, npm: NPM });
  const prefix = box.path('~/prefix');
  Object.assign(box.env, REGISTRY_ENV, { npm_config_prefix: prefix, PATH: `${prefix}/bin:${box.env.PATH}` });
  for (const file of checkoutFiles()) cpSync(file, box.path(`~/source/${file}`));
  return box.commit({}, '../source');
}

function shell(box, line, folder = '.') {
  const { status, stdout, stderr } = box.run('sh', ['-c', line], { cwd: box.path(folder) });
  expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

const documented = (pattern) => commandsOn('docs/getting-started.md').find((line) => pattern.test(line));

async function expectToGuardRecordAndServe(box) {
  rmSync(box.path('~/source'), { recursive: true });
  box.commit({ 'a.txt': 'saved' }).write({ 'a.txt': 'unsaved' });
  shell(box, 'hol-guard install claude-code');
  const decisionOn = (command) => box.installedHook(box.payload('Bash', { command })).decision;
  expect(decisionOn('ls')).toBeUndefined();
  expect(decisionOn('git reset --hard')).toBe('ask');
  expect(decisionOn('reboot')).toBe('deny');
  for (const program of ['~/prefix/bin/hol-guard', '~/.hol-guard/bin/hol-guard']) {
    const { search } = await connect(box, box.path(program), ['mcp', 'serve', '--stdio']);
    expect(await search('reboot')).toMatchObject([{ decision: 'deny' }]);
  }
  expect(shell(box, 'plugin-scanner lint --list-rules')).toContain('PROMPT_INJECTION');
}

const packageFolder = (box) => box.path('~/prefix/lib/node_modules/hol-guard');

function expectNoSource(box) {
  expect(fastGlob.sync(SOURCE_FILES, { cwd: packageFolder(box), dot: true, ignore: ['node_modules/**'] })).toEqual([]);
}

function expectNoInstallScripts(box) {
  const cwd = packageFolder(box);
  const hasInstallScript = (manifest) => {
    const { scripts = {} } = JSON.parse(readFileSync(join(cwd, manifest), 'utf8'));
    return INSTALL_SCRIPTS.some((name) => name in scripts);
  };
  const manifests = fastGlob.sync('**/package.json', { cwd, dot: true });
  expect(manifests).toContain('node_modules/libsql/package.json');
  expect(manifests.filter(hasInstallScript)).toEqual([]);
  // npm compiles any package that has this file.
  expect(fastGlob.sync('**/binding.gyp', { cwd, dot: true })).toEqual([]);
}

describe.each(NODES)('on Node $version', ({ node }) => {
  test.each([
    ['a tarball', /npm pack/],
    ['a git URL', /git\+/],
  ])('%s, installed as the manual says, guards, records and serves', async (_kind, pattern) => {
    const box = newUser(node);
    shell(box, documented(pattern), '~/source');
    expectNoSource(box);
    expectNoInstallScripts(box);
    await expectToGuardRecordAndServe(box);
  });
});

test('each `npm start` in the docs works in a fresh clone', () => {
  const box = newUser(process.execPath).write({ '~/.claude/settings.json': {} });
  const lines = ['README.md', 'docs/getting-started.md']
    .flatMap(commandsOn)
    .filter((line) => line.startsWith('npm start'));
  const printed = lines.map((line) => shell(box, line, '~/source')).join('');
  expect(printed).toContain('Claude Code, in ~/.claude');
  expect(printed).toContain('delete.root-or-home');
  expect(printed).toContain('is now guarded');
});
