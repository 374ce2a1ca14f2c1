import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../../store/files.ts';
import type { Artifact } from '../../store/records.ts';
import { messageOf } from '../../text/printable.ts';
import type { Detection, Folders } from '../harness.ts';
import { isJsonObject, type JsonObject, parseJsonConfig } from '../install/json-config.ts';
import { configFolder, handlersOf, isGuardHandler, projectSettingsPaths } from './settings.ts';

type Scope = Artifact['scope'];
type Details = Pick<Artifact, 'command' | 'args' | 'url' | 'transport' | 'publisher'>;

function entriesOf(value: unknown): [string, unknown][] {
  return isJsonObject(value) ? Object.entries(value) : [];
}

function launchDetails({ command, args, url }: JsonObject): Details {
  return {
    command: typeof command === 'string' ? command : undefined,
    args: Array.isArray(args) ? args.map(String) : undefined,
    url: typeof url === 'string' ? url : undefined,
  };
}

/** Collects what Claude Code would load. A file that cannot be read becomes a warning, and the rest goes on. */
class Collector {
  readonly configPaths: string[] = [];
  readonly artifacts: Artifact[] = [];
  readonly warnings: string[] = [];

  json(path: string): JsonObject {
    const text = this.attempt(() => readIfPresent(path));
    if (text === undefined) return {};
    this.configPaths.push(path);
    return this.attempt(() => parseJsonConfig(text, path, false)) ?? {};
  }

  servers(servers: unknown, scope: Scope, configPath: string): void {
    for (const [name, written] of entriesOf(servers)) {
      const server: JsonObject = Object(written);
      const transport = String(server.type ?? (server.url ? 'http' : 'stdio'));
      this.add(
        { type: 'mcp_server', scope, name, configPath, ...launchDetails(server), transport },
        `mcp:${name}`,
        server,
      );
    }
  }

  hooks(scope: Scope, configPath: string): void {
    const local = configPath.endsWith('.local.json') ? 'local:' : '';
    for (const handler of handlersOf(this.json(configPath)).filter((each) => !isGuardHandler(each))) {
      const { event, group, index, matcher, definition } = handler;
      const name = matcher ? `${event} (${matcher})` : event;
      const key = `${local}${event.toLowerCase()}:${group}:${index}`;
      this.add({ type: 'hook', scope, name, configPath, ...launchDetails(definition) }, key, [matcher, definition]);
    }
  }

  skills(scope: Scope, folder: string): void {
    const names = existsSync(folder) ? this.attempt(() => readdirSync(folder).sort()) : [];
    for (const name of names ?? []) {
      const configPath = join(folder, name, 'SKILL.md');
      const text = this.attempt(() => readIfPresent(configPath));
      if (text !== undefined) this.add({ type: 'skill', scope, name, configPath }, `skill:${name}`, text);
    }
  }

  plugins(configPath: string, workspace: string): void {
    for (const [id, installs] of entriesOf(this.json(configPath).plugins)) {
      const [name = id, publisher] = id.split(/@(?=[^@]*$)/);
      for (const install of [installs].flat()) {
        const { projectPath } = Object(install);
        if (projectPath !== undefined && projectPath !== workspace) continue;
        this.add(
          { type: 'plugin', scope: projectPath ? 'project' : 'global', name, configPath, publisher },
          `plugin:${id}`,
          install,
        );
      }
    }
  }

  private add(artifact: Omit<Artifact, 'id' | 'hash'>, key: string, content: unknown): void {
    const id = `claude-code:${artifact.scope}:${key}`;
    const hash = createHash('sha256')
      .update(JSON.stringify(content ?? null))
      .digest('hex');
    if (!this.artifacts.some((known) => known.id === id)) this.artifacts.push({ id, ...artifact, hash });
  }

  private attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.warnings.push(messageOf(error));
      return undefined;
    }
  }
}

export function detect({ home, workspace }: Folders): Detection {
  const found = new Collector();
  const folder = configFolder(home);
  const statePath = join(process.env.CLAUDE_CONFIG_DIR || home, '.claude.json');
  const state = found.json(statePath);
  found.servers(state.mcpServers, 'global', statePath);
  found.hooks('global', join(folder, 'settings.json'));
  found.skills('global', join(folder, 'skills'));
  found.plugins(join(folder, 'plugins', 'installed_plugins.json'), workspace);

  // A server that the user added for this project takes the place of the project's own of the same name.
  found.servers(Object(Object(state.projects)[workspace]).mcpServers, 'project', statePath);
  const serversPath = join(workspace, '.mcp.json');
  const servers = found.json(serversPath);
  found.servers(servers.mcpServers ?? servers, 'project', serversPath);
  if (join(workspace, '.claude') !== folder) {
    for (const path of projectSettingsPaths(workspace)) found.hooks('project', path);
    found.skills('project', join(workspace, '.claude', 'skills'));
  }
  return found;
}
