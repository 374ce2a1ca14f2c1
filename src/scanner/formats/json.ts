import { version } from '../../../package.json';
import { counted } from '../../model/display.ts';
import { now } from '../../system/clock.ts';
import type { Finding } from '../findings.ts';
import { breaksValidity, pointsIn } from '../grading.ts';
import type { Report } from '../report.ts';
import type { Category } from '../rules.ts';
import { CATEGORIES, SEVERITIES } from '../rules.ts';

export function asJson(report: Report): object {
  const { findings, packages } = report;
  const { score, grade, label } = report.graded;
  const plugins = report.plugins();
  const marketplace = packages.find(({ packageKind }) => packageKind === 'marketplace');
  const counts = SEVERITIES.map((severity) => [
    severity,
    findings.filter((finding) => finding.severity === severity).length,
  ]);
  return {
    schema_version: 'scan-result.v1',
    tool_version: version,
    profile: report.profile,
    policy_pass: report.passes,
    verify_pass: !findings.some(breaksValidity),
    scope: report.scope,
    score,
    raw_score: report.rawScore,
    effective_score: score,
    grade,
    ecosystems: [...new Set(packages.map(({ ecosystem }) => ecosystem))],
    timestamp: now(),
    pluginDir: report.folder,
    packages: packages.map((each) => ({ ...each, name: each.name ?? null, version: each.version ?? null })),
    summary: { gradeLabel: label, findings: Object.fromEntries(counts), integrations: [], ...report.hidden },
    trust: { total: score, execution: null, domains: [] },
    categories: (Object.keys(CATEGORIES) as Category[]).map((category) => categoryJson(report, category)),
    findings: findings.map(findingJson),
    repository: marketplace && { marketplaceFile: marketplace.manifestPath, localPluginCount: plugins.length },
    plugins:
      plugins.length > 0
        ? plugins.map((plugin) => ({ ...plugin, findings: plugin.findings.map(findingJson) }))
        : undefined,
    skippedTargets: report.skipped,
  };
}

function categoryJson(report: Report, category: Category): object {
  const [name, max] = CATEGORIES[category];
  const found = report.findings.filter(({ rule }) => rule.category === category);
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

function findingJson({ rule, severity, description, path, line, excerpt }: Finding): object {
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
