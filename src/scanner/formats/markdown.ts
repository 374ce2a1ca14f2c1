import type { Report } from '../report.ts';

export function asMarkdown(report: Report): string {
  const inert = (text: string): string => text.replace(/[\\`*_[\]<>|&#!~@:]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const rows = report.findings.map(({ rule, severity, description, path, line, excerpt }) => {
    const cells = [`${path}:${line}`, description, excerpt, rule.remedy].map(inert);
    return `| ${[severity, `\`${rule.id}\``, ...cells].join(' | ')} |`;
  });
  const table =
    rows.length > 0
      ? ['', '| Severity | Rule | Where | What | Excerpt | Remedy |', '|---|---|---|---|---|---|', ...rows]
      : [];
  return [
    '# Plugin scan',
    '',
    inert(report.headline()),
    ...table,
    ...report.notes().flatMap((note) => ['', inert(note)]),
  ].join('\n');
}
