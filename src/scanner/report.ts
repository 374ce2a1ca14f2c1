import { counted } from '../model/display.ts';
import type { Finding } from './findings.ts';
import { gradeOf, passesProfile } from './grading.ts';
import { type Profile, type SuppressionOptions, suppress } from './suppression.ts';
import type { Package, Target } from './target.ts';

const SKIPPED_NAMED = 10;

export interface PluginResult {
  readonly name: string;
  readonly pluginDir: string;
  readonly score: number;
  readonly grade: string;
  readonly findings: readonly Finding[];
}

/** A scan's result, for each of its formats. Every text in it is masked and printable. */
export class Report {
  readonly findings: readonly Finding[];
  readonly profile: Profile;
  readonly passes: boolean;
  readonly graded: ReturnType<typeof gradeOf>;
  readonly folder: string;
  readonly packages: readonly Package[];
  readonly hidden: { readonly suppressed: number; readonly refused: number };
  readonly rawScore: number;
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];

  constructor({ tree, findings, packages }: Target, options: SuppressionOptions & { readonly profile?: Profile }) {
    const all = findings.all();
    const { findings: kept, profile = 'default', ...hidden } = suppress(tree, all, options);
    this.findings = kept;
    this.hidden = hidden;
    this.profile = options.profile ?? profile;
    this.passes = passesProfile(this.profile, kept);
    this.graded = gradeOf(kept);
    this.rawScore = gradeOf(all).score;
    this.folder = findings.safe(tree.root);
    this.packages = packages.map((each) => ({
      ...each,
      rootPath: findings.safe(each.rootPath),
      manifestPath: findings.safe(each.manifestPath),
    }));
    this.skipped = [...tree.skipped].map(([path, reason]) => ({
      path: findings.safe(path),
      reason: findings.safe(reason),
    }));
  }

  get scope(): string {
    return this.plugins().length > 0 ? 'repository' : 'plugin';
  }

  headline(): string {
    const { score, grade, label } = this.graded;
    return `${this.folder}: ${score}/100, ${grade} (${label}), ${counted(this.findings.length, 'finding')}`;
  }

  notes(): string[] {
    const { suppressed, refused } = this.hidden;
    const named = this.skipped.slice(0, SKIPPED_NAMED).map(({ path, reason }) => `${path} (${reason})`);
    return [
      suppressed > 0 && `Suppressed by a config or baseline: ${counted(suppressed, 'finding')}.`,
      refused > 0 &&
        `The target's own config tried to hide ${counted(refused, 'security finding')}. --trust-config would let it.`,
      named.length > 0 &&
        `Skipped ${this.skipped.length}: ${named.join(', ')}${this.skipped.length > named.length ? ', and more' : ''}.`,
    ].filter((note) => note !== false);
  }

  /** The plugins below the top folder, each with a result of its own. */
  plugins(): PluginResult[] {
    const nested = this.packages.filter(({ packageKind, rootPath }) => packageKind === 'plugin' && rootPath !== '.');
    return [...new Map(nested.map((each) => [each.rootPath, each])).values()].map(({ name, rootPath }) => {
      const findings = this.findings.filter(({ path }) => path.startsWith(`${rootPath}/`));
      const { score, grade } = gradeOf(findings);
      return { name: name ?? rootPath, pluginDir: rootPath, score, grade, findings };
    });
  }
}
