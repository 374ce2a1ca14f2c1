import { dirname, join } from 'node:path';
import { type Harness, PROBE_COMMAND } from '../../harness.ts';
import { switchedOffIn } from '../../off-switches.ts';
import { NAME, parseConfig, withGuard, withoutGuard } from './config.ts';
import { MANIFEST, pluginSource } from './plugin.ts';

function folder(home: string): string {
  return (
    process.env.HERMES_HOME ||
    (process.platform === 'win32' ? join(home, 'AppData', 'Local', 'hermes') : join(home, '.hermes'))
  );
}

export const hermes: Harness = {
  name: 'hermes',
  title: 'Hermes',
  program: 'hermes',
  folder,
  configPath: ({ home }) => join(folder(home), 'config.yaml'),
  withGuard,
  withoutGuard,
  ownFiles(configPath, hook) {
    const plugin = join(dirname(configPath), 'plugins', NAME);
    return { [join(plugin, 'plugin.yaml')]: MANIFEST, [join(plugin, '__init__.py')]: pluginSource(hook) };
  },
  obstacles: (_folders, configPath) =>
    switchedOffIn([configPath], parseConfig, ({ plugins }) => [Object(plugins).disabled].flat().includes(NAME)),
  detect(found, { home, workspace }) {
    const configPath = join(folder(home), 'config.yaml');
    const config = found.parsed(configPath, parseConfig) ?? {};
    found.servers(config.mcp_servers, 'global', configPath);
    found.hooks(config.hooks, 'global', configPath);
    found.skills('global', join(folder(home), 'skills'));
    found.pluginFolder('global', join(folder(home), 'plugins'));
    found.instructions('global', folder(home), 'SOUL.md');
    found.instructions(
      'project',
      workspace,
      '.hermes.md HERMES.md AGENTS.override.md AGENTS.md CLAUDE.md .cursorrules',
    );
    for (const profile of found.filesIn(join(folder(home), 'profiles')))
      found.warnings.push(`The profile ${profile} is a home of its own, and is not guarded.`);
  },
  probe: (cwd) => ({ tool_name: 'terminal', args: { command: PROBE_COMMAND }, cwd }),
};
