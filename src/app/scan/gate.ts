import type { ScanReport } from '../../scanner/report.ts';
import { isAtLeast, type ScanSeverity } from '../../scanner/rule.ts';

/** What a caller can ask of a run, besides its profile. */
export interface Gate {
  /** Fail on any finding. */
  readonly strict?: boolean;
  readonly minScore?: number;
  readonly failOnSeverity?: ScanSeverity | 'none';
}

export function passesGate(report: ScanReport, { strict, minScore = 0, failOnSeverity }: Gate): boolean {
  const { findings, rating, profile, passesProfile } = report;
  if (strict && findings.length > 0) return false;
  if (rating.score < minScore) return false;
  if (failOnSeverity === undefined) return passesProfile;
  // A severity that the caller names takes the place of the default profile's, but not of another's.
  if (profile !== 'default' && !passesProfile) return false;
  return failOnSeverity === 'none' || !findings.some(({ severity }) => isAtLeast(severity, failOnSeverity));
}
