import type { ScanFinding } from './findings.ts';
import { breaksValidity } from './grading.ts';
import { COMPONENTS, type Component, isAtLeast } from './rule.ts';

/** A component with no problem, or one of a component's problems. */
export interface VerificationCase {
  readonly component: Component;
  readonly message: string;
  readonly failure?: ScanFinding;
}

export interface Verification {
  readonly passes: boolean;
  readonly cases: readonly VerificationCase[];
}

/** A component fails on each finding that is high, or that keeps the package from loading. */
export function verificationOf(
  findings: readonly ScanFinding[],
  components: readonly Component[] = COMPONENTS,
): Verification {
  const failures = findings.filter((finding) => breaksValidity(finding) || isAtLeast(finding.severity, 'high'));
  const cases = components.flatMap((component) => casesOf(component, failures));
  return { passes: cases.every(({ failure }) => !failure), cases };
}

function casesOf(component: Component, failures: readonly ScanFinding[]): VerificationCase[] {
  const own = failures.filter(({ rule }) => rule.component === component);
  if (own.length === 0) return [{ component, message: 'No problem was found.' }];
  return own.map((failure) => ({
    component,
    message: `${failure.path}:${failure.line}: ${failure.description}`,
    failure,
  }));
}
