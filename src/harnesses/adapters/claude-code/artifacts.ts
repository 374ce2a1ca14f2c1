import { join } from 'node:path';
import type { Scope } from '../../../model/artifact-id.ts';
import { entriesOf } from '../../../model/json.ts';
import type { Collector } from '../../collector.ts';
import type { ProjectSite } from '../../harness.ts';
import { configFolder, projectSettingsPaths } from './settings.ts';

function addHooks(found: Collector, scope: Scope, configPath: string): void {
  found.hooks(found.json(configPath).hooks, scope, configPath, configPath.endsWith('.local.json') ? 'local' : '');
}

function addPlugins(found: Collector, configPath: string, workspace: string): void {
  for (const [id, installs] of entriesOf(found.json(configPath).plugins)) {
    const [name = id, publisher] = id.split(/@(?=[^@]*$)/);
    for (const install of [installs].flat()) {
      const { projectPath } = Object(install);
      if (projectPath !== undefined && projectPath !== workspace) continue;
      found.add(
        { type: 'plugin', scope: projectPath ? 'project' : 'global', name, configPath, publisher },
        `plugin:${id}`,
        install,
      );
    }
  }
}

export function detect(found: Collector, { home, workspace }: ProjectSite): void {
  const folder = configFolder(home);
  const statePath = join(process.env.CLAUDE_CONFIG_DIR || home, '.claude.json');
  const state = found.json(statePath);
  found.servers(state.mcpServers, 'global', statePath);
  addHooks(found, 'global', join(folder, 'settings.json'));
  found.skills('global', join(folder, 'skills'));
  addPlugins(found, join(folder, 'plugins', 'installed_plugins.json'), workspace);

  // A server that the user added for this project takes the place of the project's own of the same name.
  found.servers(Object(Object(state.projects)[workspace]).mcpServers, 'project', statePath);
  const serversPath = join(workspace, '.mcp.json');
  const servers = found.json(serversPath);
  found.servers(servers.mcpServers ?? servers, 'project', serversPath);
  if (join(workspace, '.claude') !== folder) {
    for (const path of projectSettingsPaths(workspace)) addHooks(found, 'project', path);
    found.skills('project', join(workspace, '.claude', 'skills'));
  }
  found.instructions('global', folder, 'CLAUDE.md');
  found.instructions('project', workspace, 'CLAUDE.md CLAUDE.local.md');
}
