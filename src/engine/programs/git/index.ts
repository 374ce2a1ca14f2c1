import { shellQuoted } from '../../../formats/shell-words.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { Options } from '../../interpreter/options.ts';
import {
  assignmentIn,
  concat,
  derivedFrom,
  listed,
  literal,
  pattern,
  unknown,
  unknownFrom,
  type Value,
  withText,
} from '../../interpreter/value.ts';
import { ANY_DEPTH } from '../../paths/glob.ts';
import { readPatch } from '../../readers/patch.ts';
import { oneOf } from '../../word-lists.ts';
import { argumentsAfterVerb, type Handler, type ProgramTable, program, verbs } from '../declare.ts';
import { DISCARDING_COMMANDS, discardEdits } from './discards.ts';
import { HISTORY_COMMANDS } from './history.ts';

/** Settings whose value git runs as a command. */
const COMMAND_SETTING =
  /^(?:core\.(?:sshcommand|pager|editor|fsmonitor|askpass)|diff\.external|sequence\.editor|pager\..*)$/;

/** Git ignores an alias that has the name of one of its own commands. */
const isBuiltIn = oneOf('add blame commit fetch grep init log merge mv pull remote revert status tag');

const config: Handler = (invocation, options, operands) => {
  const [key, value] = operands[0]?.text === 'set' ? operands.slice(1) : operands;
  if (!key || !value || options.has('--get --get-all --get-regexp --unset --unset-all')) return;
  const name = key.text.toLowerCase();
  if (name === 'http.sslverify') invocation.act('system.tls-off');
  // A project that keeps its hooks in a tracked folder sets this as part of its setup.
  const leavesProject = options.has('--global --system') || /^[/~]|\.\./.test(value.text);
  if (name === 'core.hookspath' && leavesProject) invocation.write(literal('.git/hooks'), unknown(), 'edit');
  if (COMMAND_SETTING.test(name)) invocation.shell(value);
  if (!name.startsWith('alias.')) return;
  // An alias may be used later in the same call; keeping it beside the files lets that use find it.
  invocation.analysis.files.noteWrite(`git ${name}`, value, false);
};

const listFiles: Handler = (invocation, options, paths) => {
  const names = paths.length > 0 ? paths : [pattern(`./${ANY_DEPTH}/*`)];
  const selected = names.map((name) => (/^[^/]*\*/.test(name.text) ? pattern(`./${ANY_DEPTH}/${name.text}`) : name));
  invocation.print(listed(concat([...selected, literal('')], '\n'), options.given.length > 0 || paths.length === 0));
};

const show: Handler = (invocation, _options, objects) => {
  const files = objects.filter(({ text }) => /^[^/]*:./.test(text));
  if (files.length > 0)
    invocation.print(invocation.input(files.map((file) => withText(file, file.text.replace(/^[^:]*:/, '')))));
};

const remove: Handler = (invocation, options, files) => {
  // Without force, git removes only what it can restore.
  if (!options.has('-f --force') || options.has('--cached')) return;
  if (options.has('-r')) discardEdits(invocation, files, true);
  else for (const file of files) invocation.remove(file, false);
};

const forEachSubmodule: Handler = (invocation, options, operands) => {
  const command = new Options(argumentsAfterVerb(invocation, options, operands), { stopsAtOperand: true }).operands;
  // A submodule is another repository, which the look at this one does not cover.
  invocation.analysis.files.gitStateChanged = true;
  invocation.shell(concat(command, ' '));
};

const COMMANDS: ProgramTable = {
  ...DISCARDING_COMMANDS,
  ...HISTORY_COMMANDS,
  config: program({ valued: '-f --file --type' }, config),
  rm: program({ dryRun: '-n', abbreviates: '--force --cached' }, remove),
  apply: program({ valued: '-p --directory', dryRun: '--check --stat --numstat' }, (invocation, _options, [file]) =>
    readPatch(invocation, (file ? invocation.readText(file) : invocation.stdin).text),
  ),
  clone: program({ valued: '-b --branch --depth -c -o --filter' }, (invocation, _options, [, folder]) => {
    if (folder) invocation.write(withText(folder, `${folder.text}/…`), unknown(), 'edit');
  }),
  'ls-files': program({ valued: '-x --exclude' }, listFiles),
  'rev-parse': program({}, (invocation, options) => {
    const top = invocation.machine.workspace;
    const isInside = invocation.context.folders.every((folder) => top && `${folder}/`.startsWith(`${top}/`));
    if (options.has('--show-toplevel') && isInside) invocation.print(literal(`${top}\n`));
    else if (options.has('--git-dir') && isInside) invocation.print(literal(`${top}/.git\n`));
    else if (options.has('--short') || invocation.args[0]?.text === 'HEAD') invocation.print(literal('abc1234\n'));
  }),
  show: program({}, show),
  diff: program({ dryRun: '--quiet --stat --name-only' }, (invocation, options, files) => {
    if (options.has('--no-index')) invocation.print(derivedFrom(invocation.input(files)));
  }),
  credential: verbs({ fill: (invocation) => invocation.print(unknownFrom('token', 'a stored git password')) }),
  submodule: verbs({
    foreach: forEachSubmodule,
    'deinit -f|--force': (invocation, _options, paths) => {
      for (const path of paths.length > 0 ? paths : [pattern('*')]) invocation.remove(path, true);
    },
  }),
  bisect: verbs({ run: (invocation) => invocation.run(invocation.args.slice(1)) }),
};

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
    invocation.analysis.step(invocation.context.depth);
    inFolder = inFolder.elsewhere({ folder, stdout: invocation.context.stdout });
  }
  const settings = settingsOf(invocation, options);
  for (const [name, value] of settings) {
    if (COMMAND_SETTING.test(name)) inFolder.shell(value, { stdout: invocation.context.stdout });
    if (name === 'http.sslverify') invocation.act('system.tls-off');
  }

  const command = Object.hasOwn(COMMANDS, verb.text) ? COMMANDS[verb.text] : undefined;
  const aliasName = `alias.${verb.text.toLowerCase()}`;
  const alias = settings.get(aliasName) ?? invocation.analysis.files.writtenAt(`git ${aliasName}`);
  const inner = inFolder.elsewhere({ stdout: invocation.context.stdout }, args);
  if (command && args.some(({ text }, at) => text === '-h' && (at === 0 || at === args.length - 1))) return;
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

/** Settings given for this one command, by flag or through the environment. */
function settingsOf(invocation: Invocation, options: Options): Map<string, Value> {
  const settings = new Map<string, Value>();
  const given = (flag: string): [string, Value][] =>
    options
      .values(flag)
      .map(assignmentIn)
      .filter((each) => each !== undefined);
  for (const [name, value] of given('-c')) settings.set(name.toLowerCase(), value);
  for (const [name, variable] of given('--config-env'))
    settings.set(name.toLowerCase(), invocation.variable(variable.text));
  for (let index = 0; invocation.context.exported(`GIT_CONFIG_KEY_${index}`); index++) {
    settings.set(
      invocation.variable(`GIT_CONFIG_KEY_${index}`).text.toLowerCase(),
      invocation.variable(`GIT_CONFIG_VALUE_${index}`),
    );
  }
  const sshCommand = invocation.context.exported('GIT_SSH_COMMAND');
  return sshCommand && !invocation.context.cause.step?.parent ? settings.set('core.sshcommand', sshCommand) : settings;
}

export const GIT_PROGRAMS: ProgramTable = {
  'git hub': git,
  'git-filter-repo bfg': program({ dryRun: '--analyze' }, 'git.rewrite-history'),
};
