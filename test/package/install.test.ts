import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandsOn } from '../helpers/docs.ts';
import { connect } from '../helpers/mcp-client.ts';
import { Sandbox } from '../helpers/sandbox.ts';

const output = (command, ...args) => execFileSync(command, args, { encoding: 'utf8' }).trim();
const NODES = [process.execPath, process.env.E2E_NODE].filter(Boolean);
const NPM = realpathSync(output('sh', '-c', 'command -v npm'));
/** All that the scratch npm learns from this machine is how to reach the registry. */
const REGISTRY = {
  npm_config_registry: output('npm', 'config', 'get', 'registry'),
  npm_config_cache: output('npm', 'config', 'get', 'cache'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
};

/** A user with Node, npm and git, no compiler, a global prefix of their own, and a fresh clone in `~/source`. */
function newUser(node) {
  const box = new Sandbox().withOnly({ node, npm: NPM });
  const prefix = box.path('~/prefix');
  Object.assign(box.env, REGISTRY, { npm_config_prefix: prefix, PATH: `${prefix}/bin:${box.env.PATH}` });
  for (const file of output('git', 'ls-files', '--cached', '--others', '--exclude-standard').split('\n'))
    if (existsSync(file)) cpSync(file, box.path(`~/source/${file}`));
  return box.commit({}, '../source');
}

function shell(box, line, folder = '.') {
  const { status, stdout, stderr } = box.run('sh', ['-c', line], { cwd: box.path(folder) });
  expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

const documented = (pattern) => commandsOn('docs/getting-started.md').find((line) => pattern.test(line));

async function expectTheMainJob(box) {
  rmSync(box.path('~/source'), { recursive: true });
  box.commit({ 'a.txt': 'saved' }).write({ 'a.txt': 'unsaved' });
  shell(box, 'hol-guard install claude-code');
  const decisionOn = (command) => box.installedHook(box.payload('Bash', { command })).decision;
  expect(['ls', 'git reset --hard', 'reboot'].map(decisionOn)).toEqual([undefined, 'ask', 'deny']);
  for (const program of ['~/prefix/bin/hol-guard', '~/.hol-guard/bin/hol-guard']) {
    const { search } = await connect(box, box.path(program), ['mcp', 'serve', '--stdio']);
    expect(await search('reboot')).toMatchObject([{ decision: 'deny' }]);
  }
  expect(shell(box, 'plugin-scanner lint --list-rules')).toContain('PROMPT_INJECTION');
}

function expectOnlyWhatRuns(box) {
  const folder = box.path('~/prefix/lib/node_modules/hol-guard');
  const files = readdirSync(folder, { recursive: true });
  const own = files.filter((file) => !file.startsWith('node_modules'));
  expect(own.filter((file) => /\.(?:ts|map)$|^(?:src|test|bench|docs)\b/.test(file))).toEqual([]);
  const manifests = files.filter((file) => file.endsWith('package.json'));
  const scripts = manifests.flatMap((file) => Object.keys(JSON.parse(readFileSync(join(folder, file))).scripts ?? {}));
  expect(manifests).toContain('node_modules/libsql/package.json');
  expect([...scripts, ...files].filter((name) => /^(?:pre|post)?install$|binding\.gyp$/.test(name))).toEqual([]);
}

describe.each(NODES.map((node) => [output(node, '--version'), node]))('on Node %s', (_version, node) => {
  test.each([
    ['a tarball', /npm pack/],
    ['a git URL', /git\+/],
  ])('%s, installed as the manual says, guards, records and serves', async (_kind, pattern) => {
    const box = newUser(node);
    shell(box, documented(pattern), '~/source');
    expectOnlyWhatRuns(box);
    await expectTheMainJob(box);
  });
});

test('each `npm start` in the docs works in a fresh clone', () => {
  const box = newUser(process.execPath).write({ '~/.claude/settings.json': {} });
  const lines = ['README.md', 'docs/getting-started.md']
    .flatMap(commandsOn)
    .filter((line) => line.startsWith('npm start'));
  const printed = lines.map((line) => shell(box, line, '~/source')).join('');
  for (const words of ['Claude Code, in ~/.claude', 'delete.root-or-home', 'is now guarded'])
    expect(printed).toContain(words);
});
