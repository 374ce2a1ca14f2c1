import type { ScanFinding } from '../findings.ts';
import type { ScanReport } from '../report.ts';

const TABLE_HEAD = ['| Severity | Rule | Where | What | Excerpt | Remedy |', '|---|---|---|---|---|---|'];
/** Whatever could start markup, a link, a mention or an emoji. */
const MARKUP = /[\\`*_[\]<>|&#!~@:]/g;

export function asMarkdown(report: ScanReport): string {
  const blocks = ['# Plugin scan', escaped(report.headline())];
  if (report.findings.length > 0) blocks.push([...TABLE_HEAD, ...report.findings.map(tableRow)].join('\n'));
  return [...blocks, ...report.notes().map(escaped)].join('\n\n');
}

function tableRow({ rule, severity, description, path, line, excerpt }: ScanFinding): string {
  const texts = [`${path}:${line}`, description, excerpt, rule.remedy].map(escaped);
  const cells = [severity, `\`${rule.id}\``, ...texts];
  return `| ${cells.join(' | ')} |`;
}

function escaped(text: string): string {
  return text.replace(MARKUP, (mark) => `&#${mark.charCodeAt(0)};`);
}
