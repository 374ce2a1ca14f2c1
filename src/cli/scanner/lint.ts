import type { Command } from 'commander';
import type { Gate } from '../../app/scan/gate.ts';
import { rulesJson } from '../../app/scan/python-json.ts';
import { listScanRules } from '../../app/scan/reference.ts';
import { lint } from '../../app/scan/scan.ts';
import { inertJson } from '../../model/display.ts';
import { print, printTable } from '../output.ts';
import { type FolderOptions, finish, formatOf, requestOf, withFolderOptions } from './folder-command.ts';

interface LintOptions extends FolderOptions<'text' | 'json'>, Gate {
  readonly listRules?: boolean;
  readonly explain?: string;
}

export function addLint(program: Command): void {
  withFolderOptions(program.command('lint'), ['text', 'json'])
    .description('list the findings, a line each')
    .option('--list-rules', 'list the rules')
    .option('--explain <rule>', 'describe one rule')
    .action((folder: string | undefined, options: LintOptions) => {
      if (options.listRules || options.explain !== undefined) printRules(options);
      else finish(lint(requestOf(folder, options), formatOf(options)), options);
    });
}

function printRules(options: LintOptions): void {
  const rules = listScanRules(options.explain);
  if (formatOf(options) === 'json') {
    print(inertJson(rulesJson(rules), 2));
    return;
  }
  const rows = rules.map(({ id, severity, title, remedy }) => [id, severity, `${title}. ${remedy}`]);
  printTable(['Rule', 'Severity', 'Meaning'], rows);
}
