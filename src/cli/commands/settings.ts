import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { TomlChange } from '../../formats/toml-edit.ts';
import { shortened } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import { DEFAULT_SETTINGS, plainChoice, plainKey } from '../../model/settings.ts';
import { didYouMean } from '../../model/spelling.ts';
import { changeSetting } from '../../store/settings/edit.ts';
import { loadProjectSettings, loadSettings, SETTINGS_FILE } from '../../store/settings/load.ts';
import { addCommand } from '../common.ts';
import { type CommonOptions, currentWorkspace, homeOf } from '../common-options.ts';
import { EXIT } from '../exit-codes.ts';
import { printFields, printJson, warn } from '../output.ts';

const FREE_TEXT_KEYS = ['reply_guidance', 'log_dir'];
const SETTABLE_KEYS = [...Object.keys(DEFAULT_SETTINGS).filter((key) => !key.endsWith('rules')), 'rule'];

export function addSettings(program: Command): void {
  const settings = program.command('settings').description('show or change the settings');
  addCommand(settings, 'show', 'show the settings in force', ['settings show'], true).action(show);
  const examples = [
    'settings set security-level strict',
    'settings set rule git.force-push deny',
    'settings set file-write-allowlist ~/.zshrc ~/.npmrc',
  ];
  addCommand(settings, 'set <key> <values...>', 'change a setting', examples).action(change);
  addCommand(settings, 'unset <key> [rule]', 'return a setting to its default', [
    'settings unset rule git.force-push',
  ]).action((key: string, rule: string | undefined, options: CommonOptions) =>
    change(key, rule ? [rule] : [], options),
  );
}

function absolute(path: string): string {
  return path.startsWith('~') ? path : resolve(path);
}

function changeOf(written: string, values: readonly string[]): TomlChange {
  const key = plainKey(written).replace(/^preset$/, 'security_level');
  const choice = (value: string | undefined): string | undefined => value && plainChoice(value);
  if (!SETTABLE_KEYS.includes(key))
    throw new UserError(`Unknown setting "${written}": ${didYouMean(key, SETTABLE_KEYS)}`, 'usage');
  if (key !== 'rule' && values.length === 0) return { key };
  if (key === 'file_write_allowlist') return { key, value: values.map(absolute) };
  if (key.startsWith('unmasked_')) return { key, value: values };
  if (values.length > (key === 'rule' ? 2 : 1)) throw new UserError(`Too many values for ${written}.`, 'usage');
  if (FREE_TEXT_KEYS.includes(key)) return { key, value: key === 'log_dir' ? absolute(values[0] ?? '') : values[0] };
  if (key !== 'rule') return { key, value: choice(values[0]) };
  if (values[0] === undefined) throw new UserError('Name the rule; "hol-guard rules" lists them.', 'usage');
  return { table: 'rules', key: values[0].toLowerCase(), value: choice(values[1]) };
}

function change(key: string, values: readonly string[], options: CommonOptions, command?: Command): void {
  const wanted = changeOf(key, values);
  if (command?.name() === 'set' && wanted.value === undefined)
    throw new UserError('Give the rule an action: allow, warn, ask or deny.', 'usage');
  try {
    changeSetting(homeOf(options), wanted);
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${error.message}. Nothing was changed.`, 'usage') : error;
  }
  show(options);
}

function show(options: CommonOptions): void {
  const home = homeOf(options);
  const user = loadSettings(home);
  const project = loadProjectSettings(currentWorkspace(home, options));
  const problems = [user.problem, project.problem].filter((each) => each !== undefined);
  const settings = { ...DEFAULT_SETTINGS, ...user.settings };
  if (problems.length > 0) process.exitCode = EXIT.failure;
  if (options.json) {
    printJson({
      guard_home: home.folder,
      config_path: home.path(SETTINGS_FILE),
      settings,
      project_settings: project.settings,
      problems,
    });
    return;
  }
  const shown = (value: unknown): string => shortened(typeof value === 'string' ? value : JSON.stringify(value), 200);
  const fieldsOf = (values: object, prefix: string): string[][] =>
    Object.entries(values).map(([key, value]) => [prefix + key, shown(value)]);
  printFields({
    File: home.sanitize(home.path(SETTINGS_FILE)),
    ...Object.fromEntries([...fieldsOf(settings, ''), ...fieldsOf(project.settings, 'project: ')]),
  });
  for (const problem of problems) warn(problem);
}
