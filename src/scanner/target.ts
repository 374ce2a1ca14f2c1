import { posix } from 'node:path';
import { parseJson5 } from '../formats/json5-config.ts';
import { parseToml } from '../formats/toml.ts';
import { messageOf } from '../model/errors.ts';
import type { JsonObject } from '../model/json.ts';
import { Findings, type Source } from './findings.ts';
import { Tree } from './tree.ts';

/** A plugin, a marketplace, a skill or a project's agent settings. */
export interface Package {
  readonly ecosystem: string;
  readonly packageKind: 'plugin' | 'marketplace' | 'skill' | 'project';
  readonly rootPath: string;
  readonly manifestPath: string;
  name?: string;
  version?: string;
}

/** The file by which each is known, below its root. */
const MANIFESTS: readonly (readonly [file: string, ecosystem: string, Package['packageKind']])[] = [
  ['.codex-plugin/plugin.json', 'codex', 'plugin'],
  ['.claude-plugin/plugin.json', 'claude', 'plugin'],
  ['.cursor-plugin/plugin.json', 'cursor', 'plugin'],
  ['.github/plugin/plugin.json', 'copilot', 'plugin'],
  ['openclaw.plugin.json', 'openclaw', 'plugin'],
  ['kimi.plugin.json', 'kimi', 'plugin'],
  ['gemini-extension.json', 'gemini', 'plugin'],
  ['plugin.json', 'copilot', 'plugin'],
  ['package.json', 'deepseek-harness', 'plugin'],
  ['.agents/plugins/marketplace.json', 'codex', 'marketplace'],
  ['.claude-plugin/marketplace.json', 'claude', 'marketplace'],
  ['.cursor-plugin/marketplace.json', 'cursor', 'marketplace'],
  ['.github/plugin/marketplace.json', 'copilot', 'marketplace'],
  ['marketplace.json', 'codex', 'marketplace'],
  ['opencode.json', 'opencode', 'project'],
  ['opencode.jsonc', 'opencode', 'project'],
  ['.claude/settings.json', 'claude', 'project'],
  ['.claude/settings.local.json', 'claude', 'project'],
  ['.codex/config.toml', 'codex', 'project'],
  ['.gemini/settings.json', 'gemini', 'project'],
  ['.cursor/hooks.json', 'cursor', 'project'],
  ['.cursor/mcp.json', 'cursor', 'project'],
  ['.mcp.json', 'mcp', 'project'],
  ['SKILL.md', 'skill', 'skill'],
];

export const ECOSYSTEMS = [...new Set(MANIFESTS.map(([, ecosystem]) => ecosystem))].sort();

/** What every check works on. */
export class Target {
  readonly tree: Tree;
  readonly findings = new Findings();
  readonly packages: Package[];
  private readonly roots: ReadonlySet<string>;

  constructor(folder: string) {
    this.tree = new Tree(folder);
    this.packages = this.tree.files.flatMap((path) => this.packageAt(path) ?? []);
    this.roots = new Set(
      this.packages.filter(({ packageKind }) => packageKind !== 'skill').map(({ rootPath }) => rootPath),
    );
  }

  source(path: string): Source {
    return { path, text: this.tree.text(path) ?? '' };
  }

  /** Reads as leniently as any harness does. If even that fails, it is a finding of the given rule. */
  config(source: Source, rule?: string): JsonObject | undefined {
    try {
      return (source.path.endsWith('.toml') ? parseToml : parseJson5)(source.text, posix.basename(source.path));
    } catch (error) {
      if (rule) this.findings.add(rule, source, { says: messageOf(error) });
      return undefined;
    }
  }

  /** The root of the innermost plugin or project that holds a file. */
  rootOf(path: string): string {
    const folder = posix.dirname(path);
    return folder === '.' || folder === path || this.roots.has(folder) ? folder : this.rootOf(folder);
  }

  private packageAt(path: string): Package | undefined {
    const found = MANIFESTS.find(([file]) => `/${path}`.toLowerCase().endsWith(`/${file.toLowerCase()}`));
    if (!found) return undefined;
    const [file, ecosystem, packageKind] = found;
    if (file === 'package.json' && this.config(this.source(path))?.dsh === undefined) return undefined;
    return {
      ecosystem,
      packageKind,
      rootPath: path.slice(0, -file.length).replace(/\/$/, '') || '.',
      manifestPath: path,
    };
  }
}
