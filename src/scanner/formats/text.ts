import type { Report } from '../report.ts';

export function asText(report: Report): string {
  const findings = report.findings.flatMap(({ rule, severity, description, path, line, excerpt }) => [
    '',
    `${severity.toUpperCase()}  ${rule.id}  ${path}:${line}`,
    `  ${description}`,
    ...(excerpt ? [`  > ${excerpt}`] : []),
    `  Remedy: ${rule.remedy}`,
  ]);
  const plugins = report
    .plugins()
    .map(({ grade, score, pluginDir }) => `  ${grade} ${String(score).padStart(3)}  ${pluginDir}`);
  return [report.headline(), ...plugins, ...findings, ...report.notes().flatMap((note) => ['', note])].join('\n');
}
