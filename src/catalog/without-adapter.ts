import type { AgentProgram } from './entry.ts';

const MOBOOK_HARNESS: AgentProgram = {
  title: 'mobook-harness',
  packageManagers: ['mobookhub'],
  files: {
    guardEntries: ['~/.mobook-harness/plugins/hol-guard*'],
    guardOwned: [
      '~/.mobook-harness/[!.]*.yml',
      '~/.mobook-harness/[!.]*.yaml',
      '~/.mobook-harness/settings.*',
      '~/.mobook-harness/config.*',
    ],
    settings: ['~/.mobook-harness/plugins'],
    startUp: ['~/.mobook-harness/cron'],
    logins: ['~/.mobook-harness/.credentials.yaml'],
    tokenConfigs: ['~/.mobook-harness/mobook.json', '~/.mobook-harness/profiles'],
  },
};

const CLAUDE_DESKTOP: AgentProgram = {
  title: 'Claude Desktop',
  files: { settings: ['~/Library/Application Support/Claude/*.json', '~/AppData/Roaming/Claude/*.json'] },
};

const KIMI: AgentProgram = {
  title: 'Kimi',
  files: {},
  packages: { ecosystem: 'kimi', manifests: [{ file: 'kimi.plugin.json', kind: 'plugin' }] },
};

/** Programs that the guard cannot be installed in, yet whose files it protects or whose packages it scans. */
export const PROGRAMS_WITHOUT_ADAPTER: readonly AgentProgram[] = [MOBOOK_HARNESS, CLAUDE_DESKTOP, KIMI];
