// Every JSON document whose fields callers of the Python scanner read. The mixed casing and the constant fields are theirs.
import { version } from '../../../package.json';
import { counted } from '../../model/display.ts';
import type { ScanFinding } from '../../scanner/findings.ts';
import { breaksValidity, pointsIn } from '../../scanner/grading.ts';
import type { Package } from '../../scanner/packages.ts';
import type { PluginResult, ScanReport } from '../../scanner/report.ts';
import {
  CATEGORIES,
  CATEGORY_IDS,
  type CategoryId,
  isAtLeast,
  SCAN_SEVERITIES,
  type ScanRule,
} from '../../scanner/rule.ts';
import type { Verification, VerificationCase } from '../../scanner/verification.ts';
import { now } from '../../system/clock.ts';

export function scanJson(report: ScanReport): object {
  const { findings, packages } = report;
  const { score, grade, label } = report.rating;
  const plugins = report.plugins();
  const marketplace = packages.find(({ kind }) => kind === 'marketplace');
  return {
    schema_version: 'scan-result.v1',
    tool_version: version,
    profile: report.profile,
    policy_pass: report.passesProfile,
    verify_pass: !findings.some(breaksValidity),
    scope: report.scope,
    score,
    raw_score: report.rawScore,
    effective_score: score,
    grade,
    ecosystems: [...new Set(packages.map(({ ecosystem }) => ecosystem))],
    timestamp: now(),
    pluginDir: report.folder,
    packages: packages.map(packageJson),
    summary: { gradeLabel: label, findings: countsBySeverity(findings), integrations: [], ...report.suppression },
    trust: { total: score, execution: null, domains: [] },
    categories: CATEGORY_IDS.map((category) => categoryJson(category, findings)),
    findings: findings.map(findingJson),
    repository: marketplace && { marketplaceFile: marketplace.manifestPath, localPluginCount: plugins.length },
    plugins: plugins.length > 0 ? plugins.map(pluginJson) : undefined,
    skippedTargets: report.skipped,
  };
}

export function guardScanJson(report: ScanReport): object {
  const { score, grade } = report.rating;
  return {
    ...scanJson(report),
    schema_version: 'guard-consumer.v2',
    artifact_snapshot: { score, grade },
    install_verdict: {
      action: installActionOf(report),
      reason: report.findings[0]?.description ?? 'Nothing was found.',
      can_install: report.passesProfile,
    },
  };
}

export function lintJson(report: ScanReport): object {
  return {
    profile: report.profile,
    policy_pass: report.passesProfile,
    effective_score: report.rating.score,
    findings: report.findings.map(lintFindingJson),
    notes: report.notes(),
  };
}

export function rulesJson(rules: readonly ScanRule[]): object {
  return {
    rules: rules.map(({ id, category, severity, title, remedy }) => ({
      rule_id: id,
      category,
      severity,
      title,
      remedy,
    })),
  };
}

export function verifyJson(report: ScanReport, { passes, cases }: Verification): object {
  return {
    verify_pass: passes,
    workspace: report.folder,
    scope: report.scope,
    cases: cases.map(caseJson),
    notes: report.notes(),
  };
}

export function doctorJson(report: ScanReport, verification: Verification, component: string): object {
  return {
    ...verifyJson(report, verification),
    plugin_dir: report.folder,
    component,
    runtime_traces: [],
    stdout_log: '',
    stderr_log: '',
    timeout_markers: '',
  };
}

function installActionOf({ passesProfile, findings }: ScanReport): 'allow' | 'review' | 'block' {
  if (!passesProfile) return 'block';
  return findings.some(({ severity }) => isAtLeast(severity, 'medium')) ? 'review' : 'allow';
}

function countsBySeverity(findings: readonly ScanFinding[]): Record<string, number> {
  const countOf = (severity: string): number => findings.filter((finding) => finding.severity === severity).length;
  return Object.fromEntries(SCAN_SEVERITIES.map((severity) => [severity, countOf(severity)]));
}

function packageJson(found: Package): object {
  const { ecosystem, kind, rootPath, manifestPath } = found;
  return {
    ecosystem,
    packageKind: kind,
    rootPath,
    manifestPath,
    name: found.name ?? null,
    version: found.version ?? null,
  };
}

function pluginJson({ name, rootPath, rating, findings }: PluginResult): object {
  return { name, pluginDir: rootPath, score: rating.score, grade: rating.grade, findings: findings.map(findingJson) };
}

function categoryJson(category: CategoryId, all: readonly ScanFinding[]): object {
  const { title: name, points: max } = CATEGORIES[category];
  const findings = all.filter(({ rule }) => rule.category === category);
  const score = pointsIn(category, findings);
  const check = {
    name,
    passed: score === max,
    points: score,
    maxPoints: max,
    message: counted(findings.length, 'finding'),
    findings: findings.map(findingJson),
  };
  return { name, score, max, checks: [check] };
}

function findingJson({ rule, severity, description, path, line, excerpt }: ScanFinding): object {
  return {
    ruleId: rule.id,
    severity,
    category: rule.category,
    title: rule.title,
    description,
    remediation: rule.remedy,
    filePath: path,
    lineNumber: line,
    excerpt,
    source: 'native',
  };
}

function lintFindingJson({ rule, severity, description, path, line }: ScanFinding): object {
  const { id, category, title } = rule;
  return { rule_id: id, severity, category, title, description, fixable: false, file: path, line };
}

function caseJson({ component, message, failure }: VerificationCase): object {
  if (!failure) return { component, name: component, passed: true, message, classification: 'pass' };
  return { component, name: failure.rule.id, passed: false, message, classification: failure.rule.category };
}
