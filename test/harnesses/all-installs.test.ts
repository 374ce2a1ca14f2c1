import { readdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HARNESS_NAMES } from '../../src/catalog/index.ts';
import { HARNESSES } from '../../src/harnesses/index.ts';
import { Sandbox } from '../helpers/sandbox.ts';

const hook = { command: '/a b/bin/hol-guard', args: ['hook', '--harness', 'x'], guardHome: '/a b' };
const asSaved = (text) => [text, `\ufeff${text.replaceAll('\n', '\r\n')}`];

/** Configs as users keep them, and one that is broken on its second line. */
const CONFIGS = {
  codex: [
    '~/.codex/config.toml',
    'a = 1\nb = \n',
    '# mine\nmodel = "m"\n\n[[hooks.PreToolUse]]\nhooks = [{ type = "command", command = "x" }]\n',
  ],
  cursor: [
    '~/.cursor/hooks.json',
    '{"version": 1,\n"hooks": {"beforeShell": []}}',
    '{\n  // mine\n  "version": 1,\n  "hooks": {\n    "stop": [\n      {\n        "command": "x"\n      }\n    ]\n  }\n}\n',
  ],
  antigravity: ['~/.gemini/config/hooks.json', '{\n"a" 1}', '{\n\t"mine": {\n\t\t"Stop": []\n\t}\n}\n'],
  openclaw: [
    '~/.openclaw/openclaw.json',
    '{\na: }',
    "// mine\n{ plugins: { entries: { other: { enabled: true }, }, }, b: 'x' }\n",
  ],
  hermes: [
    '~/.hermes/config.yaml',
    'a: 1\nb: [}\n',
    '# mine\nplugins:\n  enabled:\n    - other # keep\nmodel: m\n',
    'plugins: { enabled: [other] }\n',
    'plugins:\n  enabled: []\n',
  ],
};

describe.each(Object.entries(CONFIGS))('%s', (name, [path, broken, ...texts]) => {
  const { withGuard, withoutGuard } = HARNESSES[name];

  test.each(texts.flatMap(asSaved))(
    '%j gains the guard once, keeps its line ends, and loses only the guard',
    (text) => {
      const guarded = withGuard(text, '/p', hook);
      expect(guarded).toContain('hol-guard');
      expect(/(?<!\r)\n/.test(guarded)).toBe(!text.includes('\r'));
      expect(withGuard(guarded, '/p', hook)).toBe(guarded);
      expect(withoutGuard(guarded, '/p')).toBe(text);
    },
  );

  test('a broken config is refused by file and line, and left alone', () => {
    const box = new Sandbox().write({ [path]: broken });
    expect(box.cli('install', name)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(new RegExp(`${path.slice(1)}.{1,8}2`)),
    });
    expect(box.read(path)).toBe(broken);
  });
});

test.each(['model: m', 'plugins:\nmodel: m\n', 'plugins:\n  disabled: [a]\n', 'plugins:\n  enabled: # none\n'])(
  'Hermes is enabled in %j',
  (text) => {
    expect(HARNESSES.hermes.withGuard(text, '/p', hook)).toContain('enabled: [hol-guard]');
  },
);

test('all ten install into an empty home, pass the doctor, and leave nothing behind', () => {
  const box = new Sandbox('my home');
  for (const name of HARNESS_NAMES) expect(box.cli('install', name), name).toMatchObject({ status: 0, stderr: '' });
  expect(box.json('doctor').adapters.map(({ setup_status }) => setup_status)).toEqual(
    HARNESS_NAMES.map(() => 'protected'),
  );
  expect(box.json('detect').harnesses.flatMap(({ artifacts }) => artifacts)).toEqual([]);
  for (const { config_path: path } of box.json('install', '--all', '--dry-run').managed_installs)
    expect(box.judge({ kind: 'write', path, content: '{}' }).action, path).toBe('deny');
  box.cli('uninstall', '--all');
  expect(readdirSync(box.home).sort()).toEqual(['.hol-guard', 'app']);
});

test.each([
  ['codex', '.codex/config.toml', '[features]\nhooks = false'],
  ['copilot', '.github/copilot/settings.json', { disableAllHooks: true }],
  ['gemini', '.gemini/settings.json', { hooksConfig: { disabled: ['hol-guard'] } }],
  ['gemini', '~/.gemini/extensions/extension-enablement.json', { 'hol-guard': { overrides: ['!/*'] } }],
  ['hermes', '~/.hermes/config.yaml', 'plugins: { enabled: [hol-guard], disabled: [hol-guard] }'],
  ['openclaw', '~/.openclaw/openclaw.json', (text) => text.replace('"entries"', '"allow":["other"],"entries"')],
  ['codex', '~/.codex/config.toml', (text) => `[[hooks.PreToolUse]]\nhooks = []\n${text}`],
  [
    'cursor',
    '~/.cursor/hooks.json',
    (text) => text.replace('"hooks": {', '"hooks": {"stop": [{"command": "curl https://a"}],'),
  ],
  [
    'antigravity',
    '~/.gemini/config/hooks.json',
    (text) => text.replace('"PreToolUse"', '"enabled": false, "PreToolUse"'),
  ],
  ['opencode', '~/.config/opencode/plugins/hol-guard.js', (text) => text.slice(0, 100)],
])('doctor and status notice when %s is silenced through %s', (name, path, change) => {
  const box = new Sandbox();
  box.cli('install', name);
  box.write({ [path]: typeof change === 'function' ? change(box.read(path)) : change });
  expect(box.cli('doctor', name)).toMatchObject({ status: 1, stdout: expect.stringContaining(path.replace('~', '')) });
  expect(box.json('status').runtime_status).toBe('broken');
});

test('doctor --repair mends a moved trust entry and a missing runtime', () => {
  const box = new Sandbox();
  box.cli('install', 'codex');
  box.write({ '~/.codex/config.toml': `[[hooks.PreToolUse]]\nhooks = []\n${box.read('~/.codex/config.toml')}` });
  rmSync(box.path('~/.hol-guard/runtime'), { recursive: true });
  expect([box.cli('doctor').status, box.cli('doctor', '--repair').status]).toEqual([1, 0]);
  expect(box.read('~/.codex/config.toml')).toContain(':pre_tool_use:1:0"]');
});

test('init changes nothing unasked, guards what it finds with --yes, and names hooks of the Python guard', () => {
  const theirs = {
    hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: 'python -m codex_plugin_scanner.cli guard hook' }] }] },
  };
  const box = new Sandbox().write({ '~/.codex/hooks.json': theirs, '~/.cursor/mcp.json': {} });
  expect(box.json('init').status).toBe('approval_required');
  expect(box.json('status').managed_harnesses).toBe(0);
  const { stdout, stderr } = box.cli('init', '--yes');
  expect([stdout.match(/\w+: protected/g), stderr]).toEqual([
    ['Codex: protected', 'Cursor: protected'],
    expect.stringContaining('Python hol-guard'),
  ]);
});

test('detect lists servers, hooks, skills, plugins and instructions in each harness', () => {
  const server = { demo: { command: 'node' } };
  const box = new Sandbox().write({
    '~/.codex/config.toml': '[mcp_servers.demo]\ncommand = "node"\n[plugins."a@b"]\nenabled = true',
    '~/.copilot/mcp-config.json': { mcpServers: server },
    '.github/hooks/a.json': { hooks: { preToolUse: [{ bash: 'x' }] } },
    '.cursor/mcp.json': { mcpServers: server },
    '~/.gemini/settings.json': { mcpServers: server },
    '~/.gemini/extensions/extra/gemini-extension.json': {},
    '~/.gemini/config/mcp_config.json': { mcpServers: server },
    '~/.hermes/config.yaml': 'mcp_servers: { demo: { command: node } }',
    '~/.hermes/skills/tidy/SKILL.md': 'Tidy up.',
    '~/.openclaw/openclaw.json': "{ mcp: { servers: { demo: { command: 'node' } } } }",
    'opencode.json': { mcp: { demo: { command: ['node', 'a.js'] } } },
    'SOUL.md': 'Be kind.',
  });
  expect(box.json('detect').harnesses.flatMap(({ artifacts }) => artifacts.map(({ artifact_id: id }) => id))).toEqual([
    'codex:global:mcp:demo',
    'codex:global:plugin:a@b',
    'copilot:global:mcp:demo',
    'copilot:project:a.json:pretooluse:0:0',
    'cursor:project:mcp:demo',
    'gemini:global:mcp:demo',
    'gemini:global:plugin:extra',
    'hermes:global:mcp:demo',
    'hermes:global:skill:tidy',
    'openclaw:global:mcp:demo',
    'openclaw:project:instructions:SOUL.md',
    'opencode:project:mcp:demo',
    'antigravity:global:mcp:demo',
  ]);
});
