import { asMarkdown } from '../../scanner/formats/markdown.ts';
import { asSarif } from '../../scanner/formats/sarif.ts';
import { asLines, asText } from '../../scanner/formats/text.ts';
import type { ScanReport } from '../../scanner/report.ts';
import { type Gate, passesGate } from './gate.ts';
import { guardScanJson, lintJson, scanJson } from './python-json.ts';
import { reportOn, type ScanOutcome, type ScanRequest } from './report.ts';

/** `guard-json` is `json` with the fields that callers of `hol-guard scan` read. */
export type ScanFormat = 'text' | 'json' | 'guard-json' | 'markdown' | 'sarif';

const WRITERS: Readonly<Record<ScanFormat, (report: ScanReport) => string | object>> = {
  text: asText,
  json: scanJson,
  'guard-json': guardScanJson,
  markdown: asMarkdown,
  sarif: asSarif,
};

/** Grades a folder, with every finding in full. */
export function scan(request: ScanRequest & Gate, format: ScanFormat): ScanOutcome {
  const report = reportOn(request);
  return { output: WRITERS[format](report), passes: passesGate(report, request) };
}

/** The same as a scan, with each finding in short. */
export function lint(request: ScanRequest & Gate, format: 'text' | 'json'): ScanOutcome {
  const report = reportOn(request);
  return { output: format === 'json' ? lintJson(report) : asLines(report), passes: passesGate(report, request) };
}
