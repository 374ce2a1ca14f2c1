import { join } from 'node:path';
import { parseToml } from '../../../formats/toml.ts';
import { type Harness, PROBE_COMMAND } from '../../harness.ts';
import { switchedOffIn } from '../../off-switches.ts';
import { withGuard, withoutGuard } from './config.ts';

const folder = (home: string): string => process.env.CODEX_HOME || join(home, '.codex');

export const codex: Harness = {
  name: 'codex',
  title: 'Codex',
  program: 'codex',
  folder,
  configPath: ({ home }) => join(folder(home), 'config.toml'),
  withGuard,
  withoutGuard,
  obstacles: ({ workspace }, configPath) =>
    switchedOffIn(
      [configPath, join(workspace, '.codex', 'config.toml')],
      parseToml,
      ({ features }) => Object(features).hooks === false,
    ),
  detect(found, { home, workspace }) {
    for (const [scope, top] of found.scopes(folder(home), join(workspace, '.codex'))) {
      const configPath = join(top, 'config.toml');
      const config = found.parsed(configPath, parseToml) ?? {};
      found.servers(config.mcp_servers, scope, configPath);
      found.hooks(config.hooks, scope, configPath);
      found.hooks(found.json(join(top, 'hooks.json')).hooks, scope, join(top, 'hooks.json'));
      found.plugins(config.plugins, scope, configPath);
      found.skills(scope, join(top, 'skills'));
    }
    found.sharedSkills({ home, workspace });
    found.instructions('global', folder(home), 'AGENTS.md AGENTS.override.md');
    found.instructions('project', workspace, 'AGENTS.md AGENTS.override.md');
  },
  probe: (cwd) => ({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: PROBE_COMMAND }, cwd }),
};
