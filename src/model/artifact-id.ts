/** An artifact id names a tool, `<harness>:tool:<name>`, or something that a harness loads, `<harness>:<scope>:<key>`. */

export type Scope = 'global' | 'project';

/** What an id names, of the things that a grant can be about. */
export interface GrantableArtifact {
  readonly harness: string;
  readonly kind: 'tool' | 'mcp-server';
  readonly name: string;
}

export function toolArtifactId(harness: string, tool: string): string {
  return `${harness}:tool:${tool}`;
}

export function loadedArtifactId(harness: string, scope: Scope, key: string): string {
  return `${harness}:${scope}:${key}`;
}

export function mcpServerKey(name: string): string {
  return `mcp:${name}`;
}

/** Undefined for an id that names neither a tool nor an MCP server. */
export function parseArtifactId(id: string): GrantableArtifact | undefined {
  const [, harness, infix, name] = /^([\w-]+):(tool|global:mcp|project:mcp):(.+)$/s.exec(id) ?? [];
  if (harness === undefined || name === undefined) return undefined;
  return { harness, kind: infix === 'tool' ? 'tool' : 'mcp-server', name };
}
