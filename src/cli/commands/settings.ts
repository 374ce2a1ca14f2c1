import type { Command } from 'commander';
import { settingsJson } from '../../app/python-json/installation.ts';
import { setSetting, showSettings, unsetSetting } from '../../app/settings.ts';
import { shortened } from '../../model/display.ts';
import type { JsonObject } from '../../model/json.ts';
import { addCommand } from '../add-command.ts';
import type { CommonOptions } from '../common-options.ts';
import { guardFor } from '../common-options.ts';
import { EXIT } from '../exit-codes.ts';
import { printFields, printJson, warn } from '../output.ts';

const LONGEST_SHOWN_VALUE = 200;

export function addSettings(program: Command): void {
  const settings = program.command('settings').description('show or change the settings');
  addCommand(settings, {
    usage: 'show',
    description: 'show the settings in force',
    examples: ['settings show'],
    isDefault: true,
  }).action(show);
  addCommand(settings, {
    usage: 'set <key> <values...>',
    description: 'change a setting',
    examples: [
      'settings set security-level strict',
      'settings set rule git.force-push deny',
      'settings set file-write-allowlist ~/.zshrc ~/.npmrc',
    ],
  }).action((key: string, values: string[], options: CommonOptions) => {
    setSetting(guardFor(options), key, values);
    show(options);
  });
  addCommand(settings, {
    usage: 'unset <key> [rule]',
    description: 'return a setting to its default',
    examples: ['settings unset rule git.force-push'],
  }).action((key: string, rule: string | undefined, options: CommonOptions) => {
    unsetSetting(guardFor(options), key, rule);
    show(options);
  });
}

function show(options: CommonOptions): void {
  const guard = guardFor(options);
  const report = showSettings(guard, options.workspace);
  if (report.problems.length > 0) process.exitCode = EXIT.failure;
  if (options.json) {
    printJson(settingsJson(report));
    return;
  }
  printFields({
    File: guard.sanitize(report.path),
    ...asFields(report.settings, ''),
    ...asFields(report.project, 'project: '),
  });
  warn(...report.problems);
}

function asFields(settings: JsonObject, prefix: string): Record<string, string> {
  const shown = (value: unknown): string =>
    shortened(typeof value === 'string' ? value : JSON.stringify(value), LONGEST_SHOWN_VALUE);
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [prefix + key, shown(value)]));
}
