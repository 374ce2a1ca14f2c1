import { type Command, Option } from 'commander';
import type { Finding } from '../../scanner/findings.ts';
import { breaksValidity } from '../../scanner/grading.ts';
import { isAtLeast } from '../../scanner/rules.ts';
import { EXIT } from '../exit-codes.ts';
import type { ScanOptions } from './scanning.ts';
import { addScanning, deliver, reportOn } from './scanning.ts';

/** The parts of a package that `verify` and `doctor` report on, by the rules that concern each. */
const COMPONENTS: Readonly<Record<string, RegExp>> = {
  marketplace: /^MARKETPLACE/,
  mcp: /MCP/,
  skills: /SKILL|PROMPT/,
  assets: /^REFERENCED|^PATH_/,
  manifest: /^(?:PLUGIN_JSON|CLAUDE|DSH)_/,
  security: /./,
};

export function addVerify(program: Command): void {
  addScanning(program, 'verify', 'check that the package is valid and has no high finding', ['text', 'json']).action(
    (folder = '.', options: ScanOptions) => verify(folder, options, true),
  );
  addScanning(program, 'doctor', "print verify's cases as JSON, and exit 0", ['json'])
    .addOption(
      new Option('--component <name>', 'only this part')
        .choices(['all', 'apps', ...Object.keys(COMPONENTS)])
        .default('all'),
    )
    .action((folder = '.', options: ScanOptions) => verify(folder, options, false));
}

function verify(folder: string, options: ScanOptions, isGate: boolean): void {
  const report = reportOn(folder, options);
  const { component: wanted = 'all' } = options;
  const failures = report.findings.filter((finding) => breaksValidity(finding) || isAtLeast(finding.severity, 'high'));
  const componentOf = ({ rule }: Finding): string | undefined =>
    Object.keys(COMPONENTS).find((name) => COMPONENTS[name]?.test(rule.id));
  const cases = Object.keys(COMPONENTS)
    .filter((component) => wanted === 'all' || wanted === component)
    .flatMap((component) => {
      const failed = failures.filter((finding) => componentOf(finding) === component);
      if (failed.length === 0)
        return { component, name: component, passed: true, message: 'No problem was found.', classification: 'pass' };
      return failed.map(({ rule, path, line, description }) => ({
        component,
        name: rule.id,
        passed: false,
        message: `${path}:${line}: ${description}`,
        classification: rule.category,
      }));
    });
  const passes = cases.every(({ passed }) => passed);
  const forDoctor = {
    plugin_dir: report.folder,
    component: wanted,
    runtime_traces: [],
    stdout_log: '',
    stderr_log: '',
    timeout_markers: '',
  };
  deliver(options, {
    json: () => ({
      verify_pass: passes,
      workspace: report.folder,
      scope: report.scope,
      cases,
      notes: report.notes(),
      ...(isGate ? {} : forDoctor),
    }),
    text: () =>
      [
        `Verification: ${passes ? 'PASS' : 'FAIL'}`,
        ...cases.map(({ passed, component, message }) => `${passed ? 'ok  ' : 'FAIL'} ${component}: ${message}`),
        ...report.notes(),
      ].join('\n'),
  });
  if (isGate && !passes) process.exitCode = EXIT.failure;
}
