import type { Command } from 'commander';
import { UserError } from '../../model/errors.ts';
import { SCAN_RULES } from '../../scanner/rules.ts';
import { print, printTable } from '../output.ts';
import type { ScanOptions } from './scanning.ts';
import { addScanning, deliver, reportOn, setExitCode } from './scanning.ts';

export function addLint(program: Command): void {
  addScanning(program, 'lint', 'list the findings, a line each', ['text', 'json'])
    .option('--list-rules', 'list the rules')
    .option('--explain <rule>', 'describe one rule')
    .action((folder = '.', options: ScanOptions) =>
      options.listRules || options.explain !== undefined ? describeRules(options) : lint(folder, options),
    );
}

function describeRules(options: ScanOptions): void {
  const rules = [...SCAN_RULES.values()].filter(({ id }) => id === (options.explain?.toUpperCase() ?? id));
  if (rules.length === 0)
    throw new UserError(`No rule has the id "${options.explain}". --list-rules lists them.`, 'usage');
  if (options.json || options.format === 'json')
    print(JSON.stringify({ rules: rules.map(({ id, ...rest }) => ({ rule_id: id, ...rest })) }, null, 2));
  else
    printTable(
      ['Rule', 'Severity', 'Meaning'],
      rules.map(({ id, severity, title, remedy }) => [id, severity, `${title}. ${remedy}`]),
    );
}

function lint(folder: string, options: ScanOptions): void {
  const report = reportOn(folder, options);
  const findings = report.findings.map(({ rule: { id, category, title }, severity, description, path, line }) => ({
    rule_id: id,
    severity,
    category,
    title,
    description,
    fixable: false,
    file: path,
    line,
  }));
  deliver(options, {
    json: () => ({
      profile: report.profile,
      policy_pass: report.passes,
      effective_score: report.graded.score,
      findings,
      notes: report.notes(),
    }),
    text: () =>
      [
        report.headline(),
        ...findings.map((each) => `- ${each.rule_id} [${each.severity}] ${each.title} (${each.file}:${each.line})`),
        ...report.notes(),
      ].join('\n'),
  });
  setExitCode(report, options);
}
