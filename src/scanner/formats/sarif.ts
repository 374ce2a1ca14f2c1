import { version } from '../../../package.json';
import type { ScanFinding } from '../findings.ts';
import type { ScanReport } from '../report.ts';
import type { ScanRule, ScanSeverity } from '../rule.ts';

const LEVELS: Readonly<Record<ScanSeverity, string>> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
  info: 'note',
};

export function asSarif({ findings, suppression }: ScanReport): object {
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const run = {
    tool: { driver: { name: 'plugin-scanner', version, rules: rules.map(sarifRule) } },
    results: findings.map(sarifResult),
    properties: suppression,
  };
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
}

function sarifRule({ id, title, remedy }: ScanRule): object {
  return { id, shortDescription: { text: title }, help: { text: remedy } };
}

function sarifResult({ rule, severity, description, path, line, excerpt }: ScanFinding): object {
  const physicalLocation = {
    artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/') },
    region: { startLine: line, snippet: { text: excerpt } },
  };
  return {
    ruleId: rule.id,
    level: LEVELS[severity],
    // Brackets would be read as a link.
    message: { text: description.replace(/[[\]\\]/g, '\\$&') },
    properties: { severity, category: rule.category, source: 'native' },
    locations: [{ physicalLocation }],
  };
}
