import type { JsonObject } from '../model/json.ts';
import type { SourceFile } from './findings.ts';

type PackageKind = 'plugin' | 'marketplace' | 'skill' | 'project';

/** A plugin, a marketplace, a skill or a project's agent settings. */
export interface Package {
  readonly ecosystem: string;
  readonly kind: PackageKind;
  readonly rootPath: string;
  readonly manifestPath: string;
  /** These two are filled in, masked and printable, when the manifest is checked. */
  name?: string;
  version?: string;
}

/** A package, with its manifest read. */
export interface ParsedManifest extends Readonly<Package> {
  readonly source: SourceFile;
  readonly fields: JsonObject;
}

/** The file by which a package is known. */
interface Manifest {
  /** Below the package's root. */
  readonly path: string;
  readonly ecosystem: string;
  readonly kind: PackageKind;
  /** For a file that has other uses: it is a manifest only with this key. */
  readonly requiredKey?: string;
}

const MANIFESTS: readonly Manifest[] = [
  { path: '.codex-plugin/plugin.json', ecosystem: 'codex', kind: 'plugin' },
  { path: '.claude-plugin/plugin.json', ecosystem: 'claude', kind: 'plugin' },
  { path: '.cursor-plugin/plugin.json', ecosystem: 'cursor', kind: 'plugin' },
  { path: '.github/plugin/plugin.json', ecosystem: 'copilot', kind: 'plugin' },
  { path: 'openclaw.plugin.json', ecosystem: 'openclaw', kind: 'plugin' },
  { path: 'kimi.plugin.json', ecosystem: 'kimi', kind: 'plugin' },
  { path: 'gemini-extension.json', ecosystem: 'gemini', kind: 'plugin' },
  { path: 'plugin.json', ecosystem: 'copilot', kind: 'plugin' },
  { path: 'package.json', ecosystem: 'deepseek-harness', kind: 'plugin', requiredKey: 'dsh' },
  { path: '.agents/plugins/marketplace.json', ecosystem: 'codex', kind: 'marketplace' },
  { path: '.claude-plugin/marketplace.json', ecosystem: 'claude', kind: 'marketplace' },
  { path: '.cursor-plugin/marketplace.json', ecosystem: 'cursor', kind: 'marketplace' },
  { path: '.github/plugin/marketplace.json', ecosystem: 'copilot', kind: 'marketplace' },
  { path: 'marketplace.json', ecosystem: 'codex', kind: 'marketplace' },
  { path: 'opencode.json', ecosystem: 'opencode', kind: 'project' },
  { path: 'opencode.jsonc', ecosystem: 'opencode', kind: 'project' },
  { path: '.claude/settings.json', ecosystem: 'claude', kind: 'project' },
  { path: '.claude/settings.local.json', ecosystem: 'claude', kind: 'project' },
  { path: '.codex/config.toml', ecosystem: 'codex', kind: 'project' },
  { path: '.gemini/settings.json', ecosystem: 'gemini', kind: 'project' },
  { path: '.cursor/hooks.json', ecosystem: 'cursor', kind: 'project' },
  { path: '.cursor/mcp.json', ecosystem: 'cursor', kind: 'project' },
  { path: '.mcp.json', ecosystem: 'mcp', kind: 'project' },
  { path: 'SKILL.md', ecosystem: 'skill', kind: 'skill' },
];

export const ECOSYSTEMS = [...new Set(MANIFESTS.map(({ ecosystem }) => ecosystem))].sort();

/** The package that a file is the manifest of, if any. */
export function packageAt(path: string, readConfig: () => JsonObject | undefined): Package | undefined {
  const folded = `/${path}`.toLowerCase();
  const manifest = MANIFESTS.find((each) => folded.endsWith(`/${each.path.toLowerCase()}`));
  if (!manifest) return undefined;
  const { ecosystem, kind, requiredKey } = manifest;
  if (requiredKey !== undefined && readConfig()?.[requiredKey] === undefined) return undefined;
  const rootPath = path.slice(0, -manifest.path.length).replace(/\/$/, '') || '.';
  return { ecosystem, kind, rootPath, manifestPath: path };
}
