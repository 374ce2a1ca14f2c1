import type { Finding } from './findings.ts';
import { CATEGORIES, type Category, isAtLeast, SEVERITIES, type Severity } from './rules.ts';
import type { Profile } from './suppression.ts';

/** The share of a category's points that each rule's worst finding costs. */
const COST: Readonly<Record<Severity, number>> = { critical: 1, high: 0.7, medium: 0.3, low: 0.08, info: 0 };
/** No amount of paperwork lifts a score above what its worst finding allows. */
const CEILING: Readonly<Record<Severity, number>> = { critical: 39, high: 59, medium: 89, low: 100, info: 100 };
const GRADES = [
  [90, 'A', 'Excellent'],
  [80, 'B', 'Good'],
  [70, 'C', 'Acceptable'],
  [60, 'D', 'Needs Improvement'],
] as const;
const FAILS_AT: Readonly<Record<Profile, Severity>> = {
  default: 'high',
  'public-marketplace': 'high',
  'strict-security': 'medium',
};

export function worstOf(findings: readonly Pick<Finding, 'severity'>[]): Severity | undefined {
  return SEVERITIES.find((severity) => findings.some((finding) => finding.severity === severity));
}

export function pointsIn(category: Category, findings: readonly Finding[]): number {
  const rules = new Set(findings.map(({ rule }) => rule).filter((rule) => rule.category === category));
  const costs = [...rules].map((rule) => COST[worstOf(findings.filter((finding) => finding.rule === rule)) ?? 'info']);
  return Math.round(CATEGORIES[category][1] * Math.max(1 - costs.reduce((sum, cost) => sum + cost, 0), 0));
}

export function gradeOf(findings: readonly Finding[]): { score: number; grade: string; label: string } {
  const points = (Object.keys(CATEGORIES) as Category[]).reduce(
    (sum, category) => sum + pointsIn(category, findings),
    0,
  );
  // There is nothing to be good at in a folder that holds no package.
  const isEmpty = findings.some(({ rule }) => rule.id === 'PLUGIN_JSON_MISSING');
  const score = Math.min(points, CEILING[worstOf(findings) ?? 'info'], isEmpty ? CEILING.high : 100);
  const [, grade = 'F', label = 'Failing'] = GRADES.find(([least]) => score >= least) ?? [];
  return { score, grade, label };
}

/** True for a finding that keeps a package from loading as its author meant. */
export function breaksValidity({ rule, severity }: Finding): boolean {
  const isAboutShape =
    rule.category === 'manifest' || rule.category === 'marketplace' || /^(?:SKILL|MCP_CONFIG)/.test(rule.id);
  return isAboutShape && isAtLeast(severity, 'medium');
}

export function passesProfile(profile: Profile, findings: readonly Finding[]): boolean {
  const isBarred = (finding: Finding): boolean => {
    const { id, category } = finding.rule;
    if (profile === 'public-marketplace')
      return breaksValidity(finding) || id === 'LICENSE_MISSING' || id === 'SECURITY_MD_MISSING';
    return profile === 'strict-security' && (category === 'operational-security' || id === 'HARDCODED_SECRET');
  };
  return !findings.some((finding) => isAtLeast(finding.severity, FAILS_AT[profile]) || isBarred(finding));
}
