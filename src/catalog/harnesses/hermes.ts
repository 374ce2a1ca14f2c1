import type { CatalogEntry, SettingsFile } from '../entry.ts';

const CONFIG: SettingsFile = { scope: 'user', path: 'config.yaml' };

export const HERMES: CatalogEntry<'hermes'> = {
  name: 'hermes',
  title: 'Hermes',
  programs: ['hermes'],
  mcpLabel: 'hermes',
  hooksDocs: 'https://github.com/NousResearch/hermes-agent',

  userFolder: '.hermes',
  windowsUserFolder: 'AppData/Local/hermes',
  folderVariables: [{ name: 'HERMES_HOME' }],
  entryFile: 'config.yaml',
  editedByCommands: '.hermes/plugins',
  settingsFormat: 'yaml',
  files: {
    guardEntries: ['~/.hermes/plugins/hol-guard*'],
    settings: ['~/.hermes/config.yaml', '~/.hermes/plugins', '~/.hermes/cron'],
    logins: ['~/.hermes/auth*', '~/.hermes/mcp-tokens'],
  },
  offSwitches: {
    settings: [{ files: [CONFIG], key: ['plugins', 'disabled'], offWhen: 'lists-guard', knownBy: 'any-change' }],
    variables: ['HERMES_SAFE_MODE'],
    flags: ['--safe-mode', '--ignore-user-config'],
    // A profile is a user folder of its own.
    options: [{ names: '-p --profile', offWhen: /^(?!default$)/, example: '--profile other' }],
  },
  instructions: {
    user: ['SOUL.md'],
    project: ['.hermes.md', 'HERMES.md', 'AGENTS.override.md', 'AGENTS.md', 'CLAUDE.md', '.cursorrules'],
  },
};
