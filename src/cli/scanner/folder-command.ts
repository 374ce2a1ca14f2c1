import { writeFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { type Command, Option } from 'commander';
import { SCAN_CHOICES } from '../../app/scan/reference.ts';
import type { ScanOutcome, ScanRequest } from '../../app/scan/report.ts';
import { inertJson } from '../../model/display.ts';
import { EXIT } from '../exit-codes.ts';
import { print, printProgress } from '../output.ts';

const PROGRESS_INTERVAL_MS = { terminal: 500, log: 2000 };

/** Callers of the Python scanner pass these. Every ecosystem is always looked for, and there is no outside analyser. */
const IGNORED_FLAGS = [
  '--cisco-skill-scan <mode>',
  '--cisco-mcp-scan <mode>',
  '--cisco-policy <policy>',
  '--cisco-mode <mode>',
  '--deep',
  '--consumer-mode',
  '--guard-home <folder>',
  '--home <folder>',
];
const IGNORED_ECOSYSTEM_CHOICES = ['auto', 'dsh', ...SCAN_CHOICES.ecosystem];

/** The options of every command that reads a folder. */
export interface FolderOptions<Format extends string>
  extends Pick<ScanRequest, 'profile' | 'config' | 'baseline' | 'trustConfig'> {
  readonly format: Format;
  readonly json?: boolean;
  readonly output?: string;
}

/** Gives a command the folder to read and the options that all such commands have. The first format is the default. */
export function withFolderOptions(command: Command, formats: readonly string[]): Command {
  command
    .argument('[folder]')
    .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default(formats[0]))
    .option('--json', 'the same as --format json')
    .option('-o, --output <file>', 'write the result to a file')
    .addOption(new Option('--profile <profile>', 'what fails the run').choices(SCAN_CHOICES.profile))
    .option('--config <file>', 'a config that you trust, relative to the folder')
    .option('--baseline <file>', 'rule ids to leave out, relative to the folder')
    .option('--trust-config', "let the folder's own config hide security findings")
    .option('--strict', 'fail on any finding');
  for (const flag of IGNORED_FLAGS) command.addOption(new Option(flag).hideHelp());
  return command.addOption(new Option('--ecosystem <name>').choices(IGNORED_ECOSYSTEM_CHOICES).hideHelp());
}

export function formatOf<Format extends string>({ json, format }: FolderOptions<Format>): Format | 'json' {
  return json ? 'json' : format;
}

export function requestOf<Options>(folder: string | undefined, options: Options): Options & ScanRequest {
  return { ...options, folder: folder ?? '.', cwd: process.cwd(), onProgress: progressPrinter() };
}

/** Prints the result, or writes it to the file that was asked for, and sets the exit code. */
export function finish({ output, passes }: ScanOutcome, options: FolderOptions<string>): void {
  const text = typeof output === 'string' ? output : inertJson(output, 2);
  if (options.output) writeFileSync(options.output, `${text}\n`);
  else print(text);
  if (!passes) process.exitCode = EXIT.failure;
}

function progressPrinter(): ScanRequest['onProgress'] {
  const interval = isatty(2) ? PROGRESS_INTERVAL_MS.terminal : PROGRESS_INTERVAL_MS.log;
  let shownAt = Date.now();
  return (filesDone, fileCount) => {
    if (Date.now() - shownAt < interval) return;
    shownAt = Date.now();
    printProgress(`Scanned ${filesDone} of ${fileCount} files`);
  };
}
