import { counted } from '../model/display.ts';
import type { ScanFinding } from './findings.ts';
import { passesProfile, type Rating, ratingOf } from './grading.ts';
import type { Package } from './packages.ts';
import type { Profile } from './rule.ts';
import { type SuppressionCounts, type SuppressionOptions, suppress } from './suppression.ts';
import type { ScanTarget } from './target.ts';

const MAX_SKIPPED_NAMED = 10;

export interface ReportOptions extends SuppressionOptions {
  /** Takes the place of the config's. */
  readonly profile?: Profile;
}

export interface PluginResult {
  readonly name: string;
  readonly rootPath: string;
  readonly rating: Rating;
  readonly findings: readonly ScanFinding[];
}

/** A scan's result, for each of its formats. Every text in it is masked and printable. */
export class ScanReport {
  readonly folder: string;
  readonly packages: readonly Package[];
  /** Those left after suppression, worst first. */
  readonly findings: readonly ScanFinding[];
  readonly suppression: SuppressionCounts;
  readonly profile: Profile;
  readonly passesProfile: boolean;
  readonly rating: Rating;
  /** The score before suppression. */
  readonly rawScore: number;
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];

  constructor({ tree, findings, packages }: ScanTarget, options: ReportOptions) {
    const all = findings.all();
    const { kept, counts, profile } = suppress(tree, all, options);
    this.findings = kept;
    this.suppression = counts;
    this.profile = options.profile ?? profile ?? 'default';
    this.passesProfile = passesProfile(this.profile, kept);
    this.rating = ratingOf(kept);
    this.rawScore = ratingOf(all).score;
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

  get scope(): 'repository' | 'plugin' {
    return this.plugins().length > 0 ? 'repository' : 'plugin';
  }

  headline(): string {
    const { score, grade, label } = this.rating;
    return `${this.folder}: ${score}/100, ${grade} (${label}), ${counted(this.findings.length, 'finding')}`;
  }

  /** What the findings leave unsaid: whatever was suppressed or skipped. */
  notes(): string[] {
    const { suppressed, refused } = this.suppression;
    const notes: string[] = [];
    if (suppressed > 0) notes.push(`Suppressed by a config or baseline: ${counted(suppressed, 'finding')}.`);
    if (refused > 0) {
      const findings = counted(refused, 'security finding');
      notes.push(`The target's own config tried to hide ${findings}. --trust-config would let it.`);
    }
    if (this.skipped.length > 0) {
      const named = this.skipped.slice(0, MAX_SKIPPED_NAMED).map(({ path, reason }) => `${path} (${reason})`);
      if (this.skipped.length > MAX_SKIPPED_NAMED) named.push('and more');
      notes.push(`Skipped ${this.skipped.length}: ${named.join(', ')}.`);
    }
    return notes;
  }

  /** The plugins below the top folder, each with a result of its own. */
  plugins(): PluginResult[] {
    const nested = this.packages.filter(({ kind, rootPath }) => kind === 'plugin' && rootPath !== '.');
    // One folder can have a manifest for each of several harnesses.
    const nameByRoot = new Map(nested.map(({ rootPath, name }) => [rootPath, name]));
    return [...nameByRoot].map(([rootPath, name]) => {
      const findings = this.findings.filter(({ path }) => path.startsWith(`${rootPath}/`));
      return { name: name ?? rootPath, rootPath, rating: ratingOf(findings), findings };
    });
  }
}
