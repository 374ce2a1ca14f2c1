import { posix } from 'node:path';
import { parseJson5 } from '../formats/json5-config.ts';
import { parseToml } from '../formats/toml.ts';
import { messageOf } from '../model/errors.ts';
import type { JsonObject } from '../model/json.ts';
import { ScanFindings, type SourceFile } from './findings.ts';
import { type Package, packageAt } from './packages.ts';
import type { ScanRule } from './rule.ts';
import { Tree } from './tree.ts';

/** What every check works on: a folder, the packages in it, and the findings so far. */
export class ScanTarget {
  readonly tree: Tree;
  readonly findings = new ScanFindings();
  readonly packages: readonly Package[];
  private readonly roots = new Set<string>();
  private readonly skillFolders = new Set<string>();

  constructor(folder: string) {
    this.tree = new Tree(folder);
    this.packages = this.tree.files.flatMap((path) => packageAt(path, () => this.config(this.source(path))) ?? []);
    for (const { kind, rootPath } of this.packages) {
      if (kind === 'skill') this.skillFolders.add(rootPath);
      else this.roots.add(rootPath);
    }
  }

  /** A file that cannot be read has no text. */
  source(path: string): SourceFile {
    return { path, text: this.tree.text(path) ?? '' };
  }

  /** Reads as leniently as any harness does. If even that fails, it is a finding of the given rule. */
  config(source: SourceFile, ruleIfInvalid?: ScanRule): JsonObject | undefined {
    const parse = source.path.endsWith('.toml') ? parseToml : parseJson5;
    try {
      return parse(source.text, posix.basename(source.path));
    } catch (error) {
      if (ruleIfInvalid) this.findings.add(ruleIfInvalid, source, { description: messageOf(error) });
      return undefined;
    }
  }

  /** The root of the innermost plugin or project that holds a file. */
  rootOf(path: string): string {
    const folder = posix.dirname(path);
    const isTop = folder === '.' || folder === path;
    return isTop || this.roots.has(folder) ? folder : this.rootOf(folder);
  }

  isInSkill(path: string): boolean {
    if (this.skillFolders.has(path)) return true;
    return path !== '.' && this.isInSkill(posix.dirname(path));
  }
}
