import { shellQuoted } from '../../../formats/shell-words.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { Options } from '../../interpreter/options.ts';
import { literal, type Value, withText } from '../../interpreter/value.ts';
import { entryOf, oneOf } from '../../word-lists.ts';
import { type ProgramTable, program } from '../declare.ts';
import { GIT_COMMANDS } from './commands.ts';
import { COMMAND_SETTING, settingsOf } from './settings.ts';

/** Git ignores an alias that has the name of one of its own commands. */
const isBuiltIn = oneOf('add blame commit fetch grep init log merge mv pull remote revert status tag');

function git(invocation: Invocation): void {
  const options = new Options(invocation.args, {
    valued: '-C -c --git-dir --work-tree --namespace --config-env --exec-path',
    stopsAtOperand: true,
  });
  const [verb, ...args] = options.operands;
  if (!verb || options.has('--help -h --version')) return;

  const tree = options.value('--work-tree') ?? invocation.context.exported('GIT_WORK_TREE');
  let inFolder = invocation;
  for (const folder of [...options.values('-C'), ...(tree ? [tree] : [])]) {
    invocation.countStep();
    inFolder = inFolder.elsewhere({ folder, stdout: invocation.context.stdout });
  }
  const settings = settingsOf(invocation, options);
  for (const [name, value] of settings) {
    if (COMMAND_SETTING.test(name)) inFolder.shell(value, { stdout: invocation.context.stdout });
    if (name === 'http.sslverify') invocation.act('system.tls-off');
  }

  const command = entryOf(GIT_COMMANDS, verb.text);
  const aliasName = `alias.${verb.text.toLowerCase()}`;
  const alias = settings.get(aliasName) ?? invocation.analysis.git.aliases.get(aliasName);
  const inner = inFolder.elsewhere({ stdout: invocation.context.stdout }, args);
  const asksForHelp = args[0]?.text === '-h' || args.at(-1)?.text === '-h';
  if (command && asksForHelp) return;
  if (command) command(inner);
  else if (alias && !isBuiltIn(verb.text)) runAlias(inner, alias, options.values('-c'));
  invocation.hasPrinted = inner.hasPrinted;
}

function runAlias(invocation: Invocation, alias: Value, settings: readonly Value[]): void {
  const isShell = alias.text.startsWith('!');
  const quote = (setting: Value): string => `-c ${shellQuoted(setting.text)}`;
  const line = isShell ? alias.text.slice(1) : `git ${settings.map(quote).join(' ')} ${alias.text}`;
  invocation.shell(withText(alias, `${line} "$@"`), {}, [literal('git'), ...invocation.args]);
}

export const GIT_PROGRAMS: ProgramTable = {
  'git hub': git,
  'git-filter-repo bfg': program({ dryRun: '--analyze' }, 'git.rewrite-history'),
};
