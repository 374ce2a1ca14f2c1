import { writeFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Finding } from '../../scanner/findings.ts';
import { breaksValidity, worstOf } from '../../scanner/grading.ts';
import { Report } from '../../scanner/report.ts';
import { isAtLeast, SCAN_RULES, SEVERITIES, type Severity } from '../../scanner/rules.ts';
import { scanFolder } from '../../scanner/scan.ts';
import { PROFILES, type Profile, type SuppressionOptions } from '../../scanner/suppression.ts';
import { ECOSYSTEMS } from '../../scanner/target.ts';
import { UserError } from '../../store/files.ts';
import { writeAll } from '../../text/descriptors.ts';
import { print, printTable } from '../output.ts';

const PROGRESS_EVERY_MS = 2000;
/** The parts of a package that `verify` and `doctor` report on, by the rules that concern each. */
const COMPONENTS: Readonly<Record<string, RegExp>> = {
  marketplace: /^MARKETPLACE/,
  mcp: /MCP/,
  skills: /SKILL|PROMPT/,
  assets: /^REFERENCED|^PATH_/,
  manifest: /^(?:PLUGIN_JSON|CLAUDE|DSH)_/,
  security: /./,
};

interface ScanOptions extends SuppressionOptions {
  readonly format: string;
  readonly json?: boolean;
  readonly output?: string;
  readonly profile?: Profile;
  readonly strict?: boolean;
  readonly minScore?: number;
  readonly failOnSeverity?: Severity | 'none';
  readonly listRules?: boolean;
  readonly explain?: string;
  readonly component?: string;
}

function addScanning(
  parent: Command,
  name: string,
  description: string,
  formats: readonly string[],
  isDefault = false,
): Command {
  const command = parent
    .command(`${name} [folder]`, { isDefault })
    .description(description)
    .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default(formats[0]))
    .option('--json', 'the same as --format json')
    .option('-o, --output <file>', 'write the result to a file')
    .addOption(new Option('--profile <profile>', 'what fails the run').choices(PROFILES))
    .option('--config <file>', 'a config that you trust, relative to the folder')
    .option('--baseline <file>', 'rule ids to leave out, relative to the folder')
    .option('--trust-config', "let the folder's own config hide security findings")
    .option('--strict', 'fail on any finding');
  // Callers of the Python scanner pass these. Every ecosystem is always looked for, and there is no outside analyser.
  const ignored = [
    '--cisco-skill-scan <mode>',
    '--cisco-mcp-scan <mode>',
    '--cisco-policy <policy>',
    '--cisco-mode <mode>',
    '--deep',
    '--consumer-mode',
    '--guard-home <folder>',
    '--home <folder>',
  ];
  for (const flag of ignored) command.addOption(new Option(flag).hideHelp());
  return command.addOption(new Option('--ecosystem <name>').choices(['auto', 'dsh', ...ECOSYSTEMS]).hideHelp());
}

/** `hol-guard scan` also gives the fields that callers of that command read. */
export function addScan(parent: Command, isGuard: boolean): void {
  addScanning(
    parent,
    'scan',
    'check a plugin, skill, marketplace or project without running it',
    ['text', 'json', 'markdown', 'sarif'],
    !isGuard,
  )
    .option('--min-score <score>', 'fail below this score', parseScore)
    .addOption(
      new Option('--fail-on-severity <severity>', 'fail from this severity up (default: high)').choices([
        'none',
        ...SEVERITIES,
      ]),
    )
    .action((folder = '.', options: ScanOptions) => scan(folder, options, isGuard));
}

export function addScannerCommands(program: Command): void {
  addScan(program, false);
  addScanning(program, 'lint', 'list the findings, a line each', ['text', 'json'])
    .option('--list-rules', 'list the rules')
    .option('--explain <rule>', 'describe one rule')
    .action((folder = '.', options: ScanOptions) => lint(folder, options));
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

function parseScore(text: string): number {
  if (!/^\d{1,3}$/.test(text) || Number(text) > 100) throw new InvalidArgumentError('Use a number from 0 to 100.');
  return Number(text);
}

function reportOn(folder: string, options: ScanOptions): Report {
  let shownAt = Date.now();
  const target = scanFolder(folder, (done, total) => {
    if (Date.now() - shownAt < (isatty(2) ? PROGRESS_EVERY_MS / 4 : PROGRESS_EVERY_MS)) return;
    shownAt = Date.now();
    writeAll(2, `Scanned ${done} of ${total} files\n`);
  });
  return new Report(target, options);
}

function deliver(options: ScanOptions, formats: Readonly<Record<string, () => string | object>>): void {
  const result = formats[options.json ? 'json' : options.format]?.();
  const text = typeof result === 'string' ? result : JSON.stringify(result, null, 2);
  if (options.output) writeFileSync(options.output, `${text}\n`);
  else print(text);
}

function setExitCode(
  { findings, graded, passes, profile }: Report,
  { strict, minScore = 0, failOnSeverity }: ScanOptions,
): void {
  const reaches =
    failOnSeverity !== undefined &&
    failOnSeverity !== 'none' &&
    findings.some(({ severity }) => isAtLeast(severity, failOnSeverity));
  // A severity that the caller names takes the place of the default profile's.
  const failsProfile = !passes && (profile !== 'default' || failOnSeverity === undefined);
  if (reaches || failsProfile || graded.score < minScore || (strict && findings.length > 0)) process.exitCode = 1;
}

function scan(folder: string, options: ScanOptions, isGuard: boolean): void {
  const report = reportOn(folder, options);
  const { score, grade } = report.graded;
  const needsReview = isAtLeast(worstOf(report.findings) ?? 'info', 'medium');
  const action = report.passes ? (needsReview ? 'review' : 'allow') : 'block';
  const verdict = {
    action,
    reason: report.findings[0]?.description ?? 'Nothing was found.',
    can_install: report.passes,
  };
  const forGuard = isGuard
    ? { schema_version: 'guard-consumer.v2', artifact_snapshot: { score, grade }, install_verdict: verdict }
    : {};
  deliver(options, {
    text: () => report.text(),
    json: () => ({ ...report.json(), ...forGuard }),
    markdown: () => report.markdown(),
    sarif: () => report.sarif(),
  });
  setExitCode(report, options);
}

function lint(folder: string, options: ScanOptions): void {
  if (options.listRules || options.explain !== undefined) {
    const rules = [...SCAN_RULES.values()].filter(({ id }) => id === (options.explain?.toUpperCase() ?? id));
    if (rules.length === 0) throw new UserError(`No rule has the id "${options.explain}". --list-rules lists them.`, 2);
    if (options.json || options.format === 'json')
      print(JSON.stringify({ rules: rules.map(({ id, ...rest }) => ({ rule_id: id, ...rest })) }, null, 2));
    else
      printTable(
        ['Rule', 'Severity', 'Meaning'],
        rules.map(({ id, severity, title, remedy }) => [id, severity, `${title}. ${remedy}`]),
      );
    return;
  }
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
  if (isGate && !passes) process.exitCode = 1;
}
