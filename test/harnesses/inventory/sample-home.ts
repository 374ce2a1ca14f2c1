import { symlinkSync } from 'node:fs';

const SERVERS = {
  local: { command: 'node', args: ['a.js', 1], env: { Z: '1', A: '2' } },
  remote: { url: 'https://example.com/mcp' },
  blank: null,
};
const HOOKS = {
  PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'lint' }, null] }, { command: 'alone' }, 'odd'],
};

/** Fills a sandbox with every kind of thing that a harness loads, in ordinary and in odd forms. */
export function writeSampleHome(box) {
  box.write({
    '~/.claude.json': { mcpServers: SERVERS, projects: { [box.project]: { mcpServers: { own: { command: 'x' } } } } },
    '~/.claude/settings.json': { hooks: HOOKS },
    '~/.claude/CLAUDE.md': 'Be brief.',
    '~/.claude/plugins/installed_plugins.json': {
      plugins: { 'a@b@shop': [{ version: '1' }], 'c@shop': [{ projectPath: '/other' }] },
    },
    '~/.claude/skills/tidy/SKILL.md': 'Tidy up.',
    '~/.claude/skills/tidy/.hidden': 'a',
    '~/.claude/skills/tidy/Z.sh': 'b',
    '~/.claude/skills/tidy/\nline-break': 'c',
    '~/.claude/skills/tidy/back\\slash [1]': 'd',
    '~/.claude/skills/tidy/node_modules/left-out.js': 'e',
    '~/.claude/skills/tidy/1/2/3/4/5/deepest': 'f',
    '~/.claude/skills/tidy/1/2/3/4/5/6/too-deep': 'g',
    '~/.claude/skills/tidy/large': Buffer.alloc(4 * 1024 * 1024 + 1),
    '~/.claude/skills/tidy/binary': Buffer.from([0xff, 0xfe, 0]),
    '~/.claude/skills/no-skill/README.md': 'h',
    '.claude/settings.local.json': { hooks: HOOKS },
    '.mcp.json': { mcpServers: SERVERS },
    '~/.codex/config.toml':
      '[mcp_servers.demo]\ncommand = "node"\n[plugins."a@b"]\nenabled = true\n[[hooks.Stop]]\nhooks = [{ command = "x" }]',
    '~/.codex/AGENTS.override.md': 'i',
    '.codex/hooks.json': { hooks: HOOKS },
    '~/.copilot/settings.json': { enabledPlugins: { 'a@b': true } },
    '~/.copilot/copilot-instructions.md': 'j',
    '.github/copilot-instructions.md': 'k',
    '.github/hooks/a.json': { hooks: { preToolUse: [{ bash: 'x' }] } },
    '.github/extensions/e/index.mjs': 'l',
    '.cursor/mcp.json': { mcpServers: { demo: { command: 'node' } } },
    '.cursor/rules/style.mdc': 'm',
    '~/.cursor/plugins/local/p/plugin.json': {},
    '~/.gemini/settings.json': { mcpServers: { demo: { httpUrl: 'https://example.com' } } },
    '~/.gemini/GEMINI.md': 'n',
    '~/.gemini/extensions/extra/gemini-extension.json': {},
    '~/.gemini/config/mcp_config.json': { mcpServers: { demo: { serverUrl: 'https://example.com' } } },
    '.agents/hooks.json': { mine: { Stop: [{ command: 'x' }] } },
    '~/.dsh/cordis.patch.yml':
      '- insert:\n  - { name: extra, id: e, config: { z: 1 } }\n  - { id: m, name: "@deepseek-ai/dsh-mcp-client", config: { command: x, serverName: demo } }\n',
    '~/.dsh/profiles/web/package.json': { dsh: { profile: { bundles: ['b', 'c'] } }, dependencies: { b: '1.0.0' } },
    '~/.hermes/config.yaml': 'mcp_servers: { demo: { command: node } }\nhooks: { pre_tool_call: [{ command: x }] }',
    '~/.hermes/plugins/p/__init__.py': 'o',
    '~/.openclaw/openclaw.json':
      "{ mcp: { servers: { demo: { command: 'node' } } }, plugins: { entries: { p: { z: 1, a: 2 } } } }",
    'skills/own/SKILL.md': 'p',
    'opencode.json': { mcp: { demo: { command: ['node', 'a.js'] } }, plugin: ['plain', ['with-options', { a: 1 }]] },
    '.opencode/tools/t.ts': 'q',
    '~/.agents/skills/shared/SKILL.md': 'r',
    'AGENTS.md': 's',
    'SOUL.md': 't',
  });
  symlinkSync('missing', box.path('~/.claude/skills/tidy/broken-link'));
  symlinkSync('.', box.path('~/.agents/skills/shared/loop'));
  symlinkSync('../../.agents/skills/shared', box.path('~/.claude/skills/linked'));
  return box;
}
