import { join } from 'node:path';
import { type Harness, PROBE_COMMAND } from '../../harness.ts';
import { detect } from './artifacts.ts';
import { pluginFiles } from './plugin.ts';
import { configFolder, obstacles, withGuard, withoutGuard } from './settings.ts';

export const claudeCode: Harness = {
  name: 'claude-code',
  title: 'Claude Code',
  program: 'claude',
  folder: configFolder,
  configPath: ({ home }) => join(configFolder(home), 'settings.json'),
  withGuard,
  withoutGuard,
  ownFiles: pluginFiles,
  obstacles,
  detect,
  probe: (cwd) => ({
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: PROBE_COMMAND },
    cwd,
  }),
};
