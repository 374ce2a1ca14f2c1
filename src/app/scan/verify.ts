import type { ScanReport } from '../../scanner/report.ts';
import { COMPONENTS } from '../../scanner/rule.ts';
import { type Verification, verificationOf } from '../../scanner/verification.ts';
import { doctorJson, verifyJson } from './python-json.ts';
import { reportOn, type ScanOutcome, type ScanRequest } from './report.ts';

/** Passes a package that is valid and has no high finding. */
export function verify(request: ScanRequest, format: 'text' | 'json'): ScanOutcome {
  const report = reportOn(request);
  const verification = verificationOf(report.findings);
  const write = format === 'json' ? verifyJson : verifyText;
  return { output: write(report, verification), passes: verification.passes };
}

/** Gives the cases of `verify` for one component, or for `all`. It only informs, so it always passes. */
export function diagnose(request: ScanRequest, component: string): ScanOutcome {
  const report = reportOn(request);
  const components = COMPONENTS.filter((each) => component === 'all' || component === each);
  return { output: doctorJson(report, verificationOf(report.findings, components), component), passes: true };
}

function verifyText(report: ScanReport, { passes, cases }: Verification): string {
  const lines = cases.map(({ failure, component, message }) => `${failure ? 'FAIL' : 'ok  '} ${component}: ${message}`);
  return [`Verification: ${passes ? 'PASS' : 'FAIL'}`, ...lines, ...report.notes()].join('\n');
}
