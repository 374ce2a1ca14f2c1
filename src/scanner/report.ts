import { version } from '../../package.json';
import { counted } from '../text/counted.ts';
import type { Finding } from './findings.ts';
import { breaksValidity, gradeOf, passesProfile, pointsIn } from './grading.ts';
import { CATEGORIES, type Category, SEVERITIES } from './rules.ts';
import { type Profile, type SuppressionOptions, suppress } from './suppression.ts';
import type { Package, Target } from './target.ts';

const SKIPPED_NAMED = 10;

export function findingJson({ rule, severity, description, path, line, excerpt }: Finding): object {
  const { id: ruleId, category, title, remedy: remediation } = rule;
  return {
    ruleId,
    severity,
    category,
    title,
    description,
    remediation,
    filePath: path,
    lineNumber: line,
    excerpt,
    source: 'native',
  };
}

/** A scan's result, in each of its formats. Every text in it is masked and printable. */
export class Report {
  readonly findings: readonly Finding[];
  readonly profile: Profile;
  readonly passes: boolean;
  readonly graded: ReturnType<typeof gradeOf>;
  readonly folder: string;
  private readonly packages: readonly Package[];
  private readonly hidden: { readonly suppressed: number; readonly refused: number };
  private readonly rawScore: number;
  private readonly skipped: readonly { readonly path: string; readonly reason: string }[];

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

  json(): object {
    const { findings, packages } = this;
    const { score, grade, label } = this.graded;
    const plugins = this.plugins();
    const marketplace = packages.find(({ packageKind }) => packageKind === 'marketplace');
    const counts = SEVERITIES.map((severity) => [
      severity,
      findings.filter((finding) => finding.severity === severity).length,
    ]);
    return {
      schema_version: 'scan-result.v1',
      tool_version: version,
      profile: this.profile,
      policy_pass: this.passes,
      verify_pass: !findings.some(breaksValidity),
      scope: this.scope,
      score,
      raw_score: this.rawScore,
      effective_score: score,
      grade,
      ecosystems: [...new Set(packages.map(({ ecosystem }) => ecosystem))],
      timestamp: new Date().toISOString(),
      pluginDir: this.folder,
      packages: packages.map((each) => ({ name: null, version: null, ...each })),
      summary: { gradeLabel: label, findings: Object.fromEntries(counts), integrations: [], ...this.hidden },
      trust: { total: score, execution: null, domains: [] },
      categories: (Object.keys(CATEGORIES) as Category[]).map((category) => this.categoryJson(category)),
      findings: findings.map(findingJson),
      repository: marketplace && { marketplaceFile: marketplace.manifestPath, localPluginCount: plugins.length },
      plugins:
        plugins.length > 0
          ? plugins.map((plugin) => ({ ...plugin, findings: plugin.findings.map(findingJson) }))
          : undefined,
      skippedTargets: this.skipped,
    };
  }

  text(): string {
    const findings = this.findings.flatMap(({ rule, severity, description, path, line, excerpt }) => [
      '',
      `${severity.toUpperCase()}  ${rule.id}  ${path}:${line}`,
      `  ${description}`,
      ...(excerpt ? [`  > ${excerpt}`] : []),
      `  Remedy: ${rule.remedy}`,
    ]);
    const plugins = this.plugins().map(
      ({ grade, score, pluginDir }) => `  ${grade} ${String(score).padStart(3)}  ${pluginDir}`,
    );
    return [this.headline(), ...plugins, ...findings, ...this.notes().flatMap((note) => ['', note])].join('\n');
  }

  markdown(): string {
    const inert = (text: string): string => text.replace(/[\\`*_[\]<>|&#!~@:]/g, (mark) => `&#${mark.charCodeAt(0)};`);
    const rows = this.findings.map(({ rule, severity, description, path, line, excerpt }) => {
      const cells = [`${path}:${line}`, description, excerpt, rule.remedy].map(inert);
      return `| ${[severity, `\`${rule.id}\``, ...cells].join(' | ')} |`;
    });
    const table =
      rows.length > 0
        ? ['', '| Severity | Rule | Where | What | Excerpt | Remedy |', '|---|---|---|---|---|---|', ...rows]
        : [];
    return [
      '# Plugin scan',
      '',
      inert(this.headline()),
      ...table,
      ...this.notes().flatMap((note) => ['', inert(note)]),
    ].join('\n');
  }

  sarif(): object {
    const levels = { critical: 'error', high: 'error', medium: 'warning', low: 'note', info: 'note' };
    const rules = [...new Set(this.findings.map(({ rule }) => rule))].map(({ id, title, remedy }) => ({
      id,
      shortDescription: { text: title },
      help: { text: remedy },
    }));
    const results = this.findings.map(({ rule, severity, description, path, line, excerpt }) => {
      const artifactLocation = { uri: path.split('/').map(encodeURIComponent).join('/') };
      return {
        ruleId: rule.id,
        level: levels[severity],
        // Brackets would be read as a link.
        message: { text: description.replace(/[[\]\\]/g, '\\$&') },
        properties: { severity, category: rule.category, source: 'native' },
        locations: [
          { physicalLocation: { artifactLocation, region: { startLine: line, snippet: { text: excerpt } } } },
        ],
      };
    });
    const run = { tool: { driver: { name: 'plugin-scanner', version, rules } }, results, properties: this.hidden };
    return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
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
  private plugins() {
    const nested = this.packages.filter(({ packageKind, rootPath }) => packageKind === 'plugin' && rootPath !== '.');
    return [...new Map(nested.map((each) => [each.rootPath, each])).values()].map(({ name, rootPath }) => {
      const findings = this.findings.filter(({ path }) => path.startsWith(`${rootPath}/`));
      const { score, grade } = gradeOf(findings);
      return { name: name ?? rootPath, pluginDir: rootPath, score, grade, findings };
    });
  }

  private categoryJson(category: Category): object {
    const [name, max] = CATEGORIES[category];
    const found = this.findings.filter(({ rule }) => rule.category === category);
    const score = pointsIn(category, found);
    const check = {
      name,
      passed: score === max,
      points: score,
      maxPoints: max,
      message: counted(found.length, 'finding'),
      findings: found.map(findingJson),
    };
    return { name, score, max, checks: [check] };
  }
}
