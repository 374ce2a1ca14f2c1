import type { ScanFinding } from '../findings.ts';
import type { PluginResult, ScanReport } from '../report.ts';

const SCORE_WIDTH = 3;

export function asText(report: ScanReport): string {
  const summary = [report.headline(), ...report.plugins().map(pluginLine)].join('\n');
  return [summary, ...report.findings.map(findingParagraph), ...report.notes()].join('\n\n');
}

/** The short form, with a line for each finding. */
export function asLines(report: ScanReport): string {
  const findings = report.findings.map(
    ({ rule, severity, path, line }) => `- ${rule.id} [${severity}] ${rule.title} (${path}:${line})`,
  );
  return [report.headline(), ...findings, ...report.notes()].join('\n');
}

function pluginLine({ rating, rootPath }: PluginResult): string {
  return `  ${rating.grade} ${String(rating.score).padStart(SCORE_WIDTH)}  ${rootPath}`;
}

function findingParagraph({ rule, severity, description, path, line, excerpt }: ScanFinding): string {
  const lines = [`${severity.toUpperCase()}  ${rule.id}  ${path}:${line}`, `  ${description}`];
  if (excerpt) lines.push(`  > ${excerpt}`);
  lines.push(`  Remedy: ${rule.remedy}`);
  return lines.join('\n');
}
