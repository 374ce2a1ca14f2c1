import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { words } from '../engine/word-lists.ts';
import { parseJsonConfig } from '../formats/json-config.ts';
import type { Scope } from '../model/artifact-id.ts';
import { loadedArtifactId, mcpServerKey } from '../model/artifact-id.ts';
import { messageOf } from '../model/errors.ts';
import type { JsonObject } from '../model/json.ts';
import { entriesOf } from '../model/json.ts';
import type { Artifact } from '../model/records.ts';
import { readIfPresent } from '../system/files.ts';
import { sha256 } from '../system/hash.ts';
import type { ProjectSite } from './harness.ts';
import { isGuardHandler, launchDetails } from './hook-command.ts';

const OWN_NAME = 'hol-guard';
/** The guard is installed only for the user, so a project cannot hide an artifact by giving it the guard's name. */
const OWN_SCOPE = 'global';
const UNHASHED = ['node_modules', '.git', '__pycache__', '.venv', '.DS_Store'];
const MAX_DEPTH = 6;
const MAX_TEXT_BYTES = 4 * 1024 * 1024;

/** Collects what a harness would load. A file that cannot be read becomes a warning, and the rest goes on. */
export class Collector {
  readonly configPaths: string[] = [];
  readonly artifacts: Artifact[] = [];
  readonly warnings: string[] = [];

  constructor(private readonly harness: string) {}

  /** Undefined for a file that is missing or cannot be parsed. */
  parsed<T>(path: string, parse: (text: string, path: string) => T): T | undefined {
    const text = this.attempt(() => readIfPresent(path));
    if (text === undefined) return undefined;
    this.configPaths.push(path);
    return this.attempt(() => parse(text, path));
  }

  json(path: string): JsonObject {
    return this.parsed(path, (text) => parseJsonConfig(text, path, false)) ?? {};
  }

  servers(servers: unknown, scope: Scope, configPath: string): void {
    for (const [name, written] of entriesOf(servers)) {
      const server: JsonObject = Object(written);
      const transport = String(server.type ?? (server.url ? 'http' : 'stdio'));
      this.add(
        { type: 'mcp_server', scope, name, configPath, ...launchDetails(server), transport },
        mcpServerKey(name),
        server,
      );
    }
  }

  serversIn(scope: Scope, configPath: string): void {
    this.servers(this.json(configPath).mcpServers, scope, configPath);
  }

  /** Takes a map from events to lists of handlers, or of groups of handlers. `owner` keeps two files' ids apart. */
  hooks(byEvent: unknown, scope: Scope, configPath: string, owner = basename(configPath)): void {
    for (const [event, list] of entriesOf(byEvent)) {
      const groups: JsonObject[] = Array.isArray(list) ? list.map(Object) : [];
      for (const [position, group] of groups.entries()) {
        const name = group.matcher ? `${event} (${group.matcher})` : event;
        for (const [index, handler] of [group.hooks ?? group].flat().map(Object).entries()) {
          if (scope === OWN_SCOPE && isGuardHandler(handler)) continue;
          const key = [owner, event.toLowerCase(), position, index].filter((part) => part !== '').join(':');
          this.add({ type: 'hook', scope, name, configPath, ...launchDetails(handler) }, key, [group.matcher, handler]);
        }
      }
    }
  }

  plugins(byName: unknown, scope: Scope, configPath: string): void {
    for (const [name, entry] of entriesOf(byName)) {
      if (scope !== OWN_SCOPE || name !== OWN_NAME)
        this.add({ type: 'plugin', scope, name, configPath }, `plugin:${name}`, entry);
    }
  }

  /** Each file or folder in it is a plugin. */
  pluginFolder(scope: Scope, folder: string): void {
    for (const configPath of this.filesIn(folder)) {
      const name = basename(configPath);
      const isOwn = scope === OWN_SCOPE && (name === OWN_NAME || name === `${OWN_NAME}.js`);
      if (isOwn || name.endsWith('.json')) continue;
      const content = this.contentOf(configPath);
      this.add({ type: 'plugin', scope, name, configPath }, `plugin:${name}`, content);
    }
  }

  skills(scope: Scope, folder: string): void {
    for (const path of this.filesIn(folder)) this.file('skill', scope, join(path, 'SKILL.md'), basename(path));
  }

  /** The folder that most harnesses read besides their own. */
  sharedSkills({ home, workspace }: Pick<ProjectSite, 'home' | 'workspace'>): void {
    for (const [scope, top] of this.scopes(home, workspace)) this.skills(scope, join(top, '.agents', 'skills'));
  }

  instructions(scope: Scope, folder: string, names: string): void {
    for (const name of words(names)) this.file('instructions', scope, join(folder, name));
  }

  file(type: 'skill' | 'instructions', scope: Scope, configPath: string, name = basename(configPath)): void {
    const text = this.smallText(configPath);
    if (text !== undefined)
      this.add(
        { type, scope, name, configPath },
        `${type}:${name}`,
        type === 'skill' ? this.contentOf(dirname(configPath)) : text,
      );
  }

  /** The user's folder and the project's, which are one when the workspace is the home folder. */
  scopes(users: string, projects: string): (readonly [Scope, string])[] {
    return users === projects
      ? [['global', users]]
      : [
          ['global', users],
          ['project', projects],
        ];
  }

  filesIn(folder: string): string[] {
    const isFolder = existsSync(folder) && statSync(folder).isDirectory();
    return ((isFolder && this.attempt(() => readdirSync(folder).sort())) || []).map((name) => join(folder, name));
  }

  /** A file's text, or the names and content of all that a folder holds, so that a changed script is a change. */
  private contentOf(path: string, depth = 0): unknown {
    const children = depth < MAX_DEPTH ? this.filesIn(path).filter((child) => !UNHASHED.includes(basename(child))) : [];
    return this.smallText(path) ?? children.map((child) => [basename(child), this.contentOf(child, depth + 1)]);
  }

  /** A very large file is known by its size. */
  private smallText(path: string): string | undefined {
    const stats = existsSync(path) ? statSync(path) : undefined;
    if (!stats?.isFile()) return undefined;
    return stats.size > MAX_TEXT_BYTES ? String(stats.size) : this.attempt(() => readIfPresent(path));
  }

  add(artifact: Omit<Artifact, 'id' | 'hash'>, key: string, content: unknown): void {
    const id = loadedArtifactId(this.harness, artifact.scope, key);
    const hash = sha256(JSON.stringify(content ?? null));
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
