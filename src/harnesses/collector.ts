import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../store/files.ts';
import type { Artifact } from '../store/records.ts';
import { messageOf } from '../text/printable.ts';
import { isJsonObject, type JsonObject, parseJsonConfig } from './install/json-config.ts';

export type Scope = Artifact['scope'];
type Details = Pick<Artifact, 'command' | 'args' | 'url' | 'transport' | 'publisher'>;

export function entriesOf(value: unknown): [string, unknown][] {
  return isJsonObject(value) ? Object.entries(value) : [];
}

export function launchDetails({ command, args, url }: JsonObject): Details {
  return {
    command: typeof command === 'string' ? command : undefined,
    args: Array.isArray(args) ? args.map(String) : undefined,
    url: typeof url === 'string' ? url : undefined,
  };
}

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
        `mcp:${name}`,
        server,
      );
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

  add(artifact: Omit<Artifact, 'id' | 'hash'>, key: string, content: unknown): void {
    const id = `${this.harness}:${artifact.scope}:${key}`;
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
