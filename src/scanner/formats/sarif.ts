import { version } from '../../../package.json';
import type { Report } from '../report.ts';

export function asSarif(report: Report): object {
  const levels = { critical: 'error', high: 'error', medium: 'warning', low: 'note', info: 'note' };
  const rules = [...new Set(report.findings.map(({ rule }) => rule))].map(({ id, title, remedy }) => ({
    id,
    shortDescription: { text: title },
    help: { text: remedy },
  }));
  const results = report.findings.map(({ rule, severity, description, path, line, excerpt }) => {
    const artifactLocation = { uri: path.split('/').map(encodeURIComponent).join('/') };
    return {
      ruleId: rule.id,
      level: levels[severity],
      // Brackets would be read as a link.
      message: { text: description.replace(/[[\]\\]/g, '\\$&') },
      properties: { severity, category: rule.category, source: 'native' },
      locations: [{ physicalLocation: { artifactLocation, region: { startLine: line, snippet: { text: excerpt } } } }],
    };
  });
  const run = { tool: { driver: { name: 'plugin-scanner', version, rules } }, results, properties: report.hidden };
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
}
