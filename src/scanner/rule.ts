/** Worst first. */
export const SCAN_SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;
export type ScanSeverity = (typeof SCAN_SEVERITIES)[number];

/** The policies that a run can be held to. */
export const PROFILES = ['default', 'public-marketplace', 'strict-security'] as const;
export type Profile = (typeof PROFILES)[number];

/** The parts of a package that `verify` and `doctor` report on, in their order. */
export const COMPONENTS = ['marketplace', 'mcp', 'skills', 'assets', 'manifest', 'security'] as const;
export type Component = (typeof COMPONENTS)[number];

/** In the order of a report. */
export const CATEGORY_IDS = [
  'security',
  'skill-security',
  'manifest',
  'operational-security',
  'best-practices',
  'marketplace',
  'code-quality',
] as const;
export type CategoryId = (typeof CATEGORY_IDS)[number];

interface Category {
  readonly title: string;
  /** Its share of the score. */
  readonly points: number;
  readonly concerns: 'security' | 'validity' | 'quality';
}

export const CATEGORIES: Readonly<Record<CategoryId, Category>> = {
  security: { title: 'Security', points: 35, concerns: 'security' },
  'skill-security': { title: 'Skill Security', points: 20, concerns: 'security' },
  manifest: { title: 'Manifest Validation', points: 15, concerns: 'validity' },
  'operational-security': { title: 'Operational Security', points: 10, concerns: 'security' },
  'best-practices': { title: 'Best Practices', points: 10, concerns: 'quality' },
  marketplace: { title: 'Marketplace', points: 5, concerns: 'validity' },
  'code-quality': { title: 'Code Quality', points: 5, concerns: 'quality' },
};

/** A rule is a constant beside its check, named as its id. Code refers to the constant, never to the id's text. */
export interface ScanRule {
  /** Configs and baselines name it, so it never changes. */
  readonly id: Uppercase<string>;
  readonly category: CategoryId;
  readonly component: Component;
  /** The usual one. A finding says less where the same text is only documented or a test's, and more where it steals. */
  readonly severity: ScanSeverity;
  readonly title: string;
  readonly remedy: string;
  /** It is about whether the package loads, although its category as a whole is not. */
  readonly concernsValidity?: boolean;
  /** The profile that fails on it at any severity. */
  readonly barredBy?: Profile;
  /** It caps the score as a finding of this severity would. */
  readonly capsScoreAs?: ScanSeverity;
  /** Such rules can reach the same code, as when a hook starts a bundled script. Each danger is reported once, as the worse. */
  readonly sharesFindings?: boolean;
}

/** Sorts the worst first. */
export function compareSeverities(one: ScanSeverity, other: ScanSeverity): number {
  return SCAN_SEVERITIES.indexOf(one) - SCAN_SEVERITIES.indexOf(other);
}

export function isAtLeast(severity: ScanSeverity, threshold: ScanSeverity): boolean {
  return compareSeverities(severity, threshold) <= 0;
}
