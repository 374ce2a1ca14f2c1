import type { CatalogEntry, SettingsFile } from '../entry.ts';

const SETTINGS: readonly SettingsFile[] = [
  { scope: 'user', path: 'settings.json' },
  { scope: 'project', path: '.gemini/settings.json' },
];
const ENABLEMENT: SettingsFile = { scope: 'user', path: 'extensions/extension-enablement.json' };

export const GEMINI: CatalogEntry<'gemini'> = {
  name: 'gemini',
  aliases: ['gemini-cli'],
  title: 'Gemini CLI',
  programs: ['gemini'],
  mcpLabel: 'gemini',
  hooksDocs: 'https://geminicli.com/docs/hooks/reference',

  userFolder: '.gemini',
  folderVariables: [{ name: 'GEMINI_CLI_HOME', subfolder: '.gemini' }],
  projectFolder: '.gemini',
  // Antigravity keeps its files in the same folder.
  presenceFile: 'settings.json',
  // The guard is an extension, because hooks in the user's settings do not fire in an untrusted folder.
  entryFile: 'extensions/hol-guard/hooks/hooks.json',
  editedByCommands: '.gemini/extensions',
  settingsFormat: 'jsonc',
  files: {
    guardEntries: [
      '~/.gemini/settings.json',
      '~/.gemini/extensions/hol-guard',
      '~/.gemini/extensions/extension-enablement.json',
    ],
    settings: ['~/.gemini/*.json', '~/.gemini/extensions'],
    logins: ['~/.gemini/*creds.json', '~/.gemini/*tokens.json', '~/.gemini/*credentials.json'],
  },
  offSwitches: {
    settings: [
      { files: SETTINGS, key: ['hooksConfig', 'enabled'], offWhen: 'false', knownBy: 'all-keys' },
      { files: SETTINGS, key: ['hooksConfig', 'disabled'], offWhen: 'lists-guard', knownBy: 'all-keys' },
      { files: [ENABLEMENT], key: ['hol-guard', 'overrides'], offWhen: 'lists-exclusion', knownBy: 'any-change' },
    ],
    // Only the extensions that it lists are loaded.
    options: [{ names: '-e --extensions', offWhen: /^(?!.*\bhol-guard\b)/, example: '--extensions none' }],
  },
  instructions: { user: ['GEMINI.md'], project: ['GEMINI.md'] },
  packages: {
    ecosystem: 'gemini',
    manifests: [
      { file: 'gemini-extension.json', kind: 'plugin' },
      { file: '.gemini/settings.json', kind: 'project' },
    ],
    settingsFiles: ['.gemini/settings.json', '.gemini/settings.local.json'],
    otherConfigs: ['gemini-extension.json'],
  },
};
