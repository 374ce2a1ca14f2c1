import type { ScanFinding } from './findings.ts';
import {
  CATEGORIES,
  CATEGORY_IDS,
  type CategoryId,
  isAtLeast,
  type Profile,
  SCAN_SEVERITIES,
  type ScanSeverity,
} from './rule.ts';

/** The share of a category's points that each rule's worst finding costs. */
const COST: Readonly<Record<ScanSeverity, number>> = { critical: 1, high: 0.7, medium: 0.3, low: 0.08, info: 0 };
/** No amount of paperwork lifts a score above what its worst finding allows. */
const CEILING: Readonly<Record<ScanSeverity, number>> = { critical: 39, high: 59, medium: 89, low: 100, info: 100 };
const PASSING_GRADES = [
  { minScore: 90, grade: 'A', label: 'Excellent' },
  { minScore: 80, grade: 'B', label: 'Good' },
  { minScore: 70, grade: 'C', label: 'Acceptable' },
  { minScore: 60, grade: 'D', label: 'Needs Improvement' },
];
const FAILING_GRADE = { grade: 'F', label: 'Failing' };

export interface Rating {
  readonly score: number;
  readonly grade: string;
  readonly label: string;
}

interface Policy {
  readonly failsAt: ScanSeverity;
  /** Findings that fail it at any severity, besides those whose rule names the profile. */
  readonly bars?: (finding: ScanFinding) => boolean;
}

const POLICIES: Readonly<Record<Profile, Policy>> = {
  default: { failsAt: 'high' },
  'public-marketplace': { failsAt: 'high', bars: breaksValidity },
  'strict-security': { failsAt: 'medium', bars: ({ rule }) => rule.category === 'operational-security' },
};

export function worstOf(findings: readonly Pick<ScanFinding, 'severity'>[]): ScanSeverity | undefined {
  return SCAN_SEVERITIES.find((severity) => findings.some((finding) => finding.severity === severity));
}

export function pointsIn(category: CategoryId, findings: readonly ScanFinding[]): number {
  const rules = new Set(findings.map(({ rule }) => rule).filter((rule) => rule.category === category));
  let lostShare = 0;
  for (const rule of rules) {
    const worst = worstOf(findings.filter((finding) => finding.rule === rule));
    lostShare += COST[worst ?? 'info'];
  }
  return Math.round(CATEGORIES[category].points * Math.max(1 - lostShare, 0));
}

export function ratingOf(findings: readonly ScanFinding[]): Rating {
  let score = CATEGORY_IDS.reduce((sum, category) => sum + pointsIn(category, findings), 0);
  for (const { rule, severity } of findings) {
    score = Math.min(score, CEILING[severity], CEILING[rule.capsScoreAs ?? severity]);
  }
  const { grade, label } = PASSING_GRADES.find(({ minScore }) => score >= minScore) ?? FAILING_GRADE;
  return { score, grade, label };
}

/** True for a finding that keeps a package from loading as its author meant. */
export function breaksValidity({ rule, severity }: ScanFinding): boolean {
  const concernsValidity = rule.concernsValidity || CATEGORIES[rule.category].concerns === 'validity';
  return concernsValidity && isAtLeast(severity, 'medium');
}

export function passesProfile(profile: Profile, findings: readonly ScanFinding[]): boolean {
  const { failsAt, bars } = POLICIES[profile];
  return !findings.some(
    (finding) => isAtLeast(finding.severity, failsAt) || finding.rule.barredBy === profile || bars?.(finding),
  );
}
