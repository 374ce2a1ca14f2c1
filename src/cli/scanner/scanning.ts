import { writeFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { type Command, Option } from 'commander';
import { inertJson } from '../../model/display.ts';
import { Report } from '../../scanner/report.ts';
import type { Severity } from '../../scanner/rules.ts';
import { isAtLeast } from '../../scanner/rules.ts';
import { scanFolder } from '../../scanner/scan.ts';
import type { Profile, SuppressionOptions } from '../../scanner/suppression.ts';
import { PROFILES } from '../../scanner/suppression.ts';
import { ECOSYSTEMS } from '../../scanner/target.ts';
import { EXIT } from '../exit-codes.ts';
import { print, printProgress } from '../output.ts';

const PROGRESS_EVERY_MS = 2000;

export interface ScanOptions extends SuppressionOptions {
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

export function addScanning(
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

export function reportOn(folder: string, options: ScanOptions): Report {
  let shownAt = Date.now();
  const target = scanFolder(folder, (done, total) => {
    if (Date.now() - shownAt < (isatty(2) ? PROGRESS_EVERY_MS / 4 : PROGRESS_EVERY_MS)) return;
    shownAt = Date.now();
    printProgress(`Scanned ${done} of ${total} files`);
  });
  return new Report(target, options);
}

export function deliver(options: ScanOptions, formats: Readonly<Record<string, () => string | object>>): void {
  const result = formats[options.json ? 'json' : options.format]?.();
  const text = typeof result === 'string' ? result : inertJson(result, 2);
  if (options.output) writeFileSync(options.output, `${text}\n`);
  else print(text);
}

export function setExitCode(
  { findings, graded, passes, profile }: Report,
  { strict, minScore = 0, failOnSeverity }: ScanOptions,
): void {
  const reaches =
    failOnSeverity !== undefined &&
    failOnSeverity !== 'none' &&
    findings.some(({ severity }) => isAtLeast(severity, failOnSeverity));
  // A severity that the caller names takes the place of the default profile's.
  const failsProfile = !passes && (profile !== 'default' || failOnSeverity === undefined);
  if (reaches || failsProfile || graded.score < minScore || (strict && findings.length > 0))
    process.exitCode = EXIT.failure;
}
