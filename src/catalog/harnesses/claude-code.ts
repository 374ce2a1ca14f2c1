import type { CatalogEntry, SettingSwitch, SettingsFile } from '../entry.ts';

const MANAGED: SettingsFile = { scope: 'managed', path: 'managed-settings.json' };
const SETTINGS: readonly SettingsFile[] = [
  { scope: 'user', path: 'settings.json' },
  { scope: 'project', path: '.claude/settings.json' },
  { scope: 'project', path: '.claude/settings.local.json' },
  MANAGED,
];

/** Each works both in the environment and in the `env` of a settings file. */
const VARIABLES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];

export const CLAUDE_CODE: CatalogEntry<'claude-code'> = {
  name: 'claude-code',
  aliases: ['claude'],
  title: 'Claude Code',
  programs: ['claude', 'claude-code'],
  mcpLabel: 'claude',
  hooksDocs: 'https://code.claude.com/docs/en/hooks',

  userFolder: '.claude',
  folderVariables: [{ name: 'CLAUDE_CONFIG_DIR' }],
  projectFolder: '.claude',
  managedFolders: ['/etc/claude-code', '/Library/Application Support/ClaudeCode', 'C:/Program Files/ClaudeCode'],
  entryFile: 'settings.json',
  editedByCommands: '.claude.json',
  settingsFormat: 'json',
  files: {
    guardOwned: ['~/.claude/skills/hol-guard-masking'],
    settings: ['~/.claude.json', '~/.claude/settings*.json', '~/.claude/plugins', '~/.claude/hooks'],
    logins: ['~/.claude/.credentials.json'],
    tokenConfigs: ['~/.claude.json'],
  },
  offSwitches: {
    settings: [
      { files: SETTINGS, key: ['disableAllHooks'], offWhen: 'true', knownBy: 'last-key' },
      { files: [MANAGED], key: ['allowManagedHooksOnly'], offWhen: 'true', knownBy: 'last-key' },
      { files: SETTINGS, key: ['enabledPlugins', 'hol-guard*@*'], offWhen: 'false', knownBy: 'last-key' },
      ...VARIABLES.map(
        (name): SettingSwitch => ({ files: SETTINGS, key: ['env', name], offWhen: 'true', knownBy: 'last-key' }),
      ),
    ],
    variables: VARIABLES,
    flags: ['--bare', '--safe-mode'],
    options: [
      {
        names: '--settings',
        offWhen:
          /(?:disableAllHooks"?\s*:\s*true|hol-guard[\w@-]{0,80}"\s*:\s*false|CLAUDE_CODE_(?:SIMPLE|SAFE_MODE)"\s*:\s*"?[1t])/,
        mayNameFile: true,
        example: `--settings '{"disableAllHooks": true}'`,
      },
      { names: '--setting-sources', offWhen: /^(?!.*\buser\b)/, example: '--setting-sources project' },
    ],
  },
  instructions: { user: ['CLAUDE.md'], project: ['CLAUDE.md', 'CLAUDE.local.md'] },
  packages: {
    ecosystem: 'claude',
    manifests: [
      { file: '.claude-plugin/plugin.json', kind: 'plugin' },
      { file: '.claude-plugin/marketplace.json', kind: 'marketplace' },
      { file: '.claude/settings.json', kind: 'project' },
      { file: '.claude/settings.local.json', kind: 'project' },
    ],
    settingsFiles: ['.claude/settings.json', '.claude/settings.local.json'],
  },
};
