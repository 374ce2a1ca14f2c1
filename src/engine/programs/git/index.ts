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

const config: Handler = (call, options, operands) => {
  const [key, value] = operands[0]?.text === 'set' ? operands.slice(1) : operands;
  if (!key || !value || options.has('--get --get-all --get-regexp --unset --unset-all')) return;
  const name = key.text.toLowerCase();
  if (name === 'http.sslverify') call.act('system.tls-off');
  // A project that keeps its hooks in a tracked folder sets this as part of its setup.
  const leavesProject = options.has('--global --system') || /^[/~]|\.\./.test(value.text);
  if (name === 'core.hookspath' && leavesProject) call.write(literal('.git/hooks'), unknown(), 'edit');
  if (COMMAND_SETTING.test(name)) call.shell(value);
  if (!name.startsWith('alias.')) return;
  // An alias may be used later in the same call; keeping it beside the files lets that use find it.
  call.analysis.files.noteWrite(`git ${name}`, value, false);
};

const listFiles: Handler = (call, options, paths) => {
  const names = paths.length > 0 ? paths : [pattern(`./${ANY_DEPTH}/*`)];
  const selected = names.map((name) => (/^[^/]*\*/.test(name.text) ? pattern(`./${ANY_DEPTH}/${name.text}`) : name));
  call.print(listed(concat([...selected, literal('')], '\n'), options.given.length > 0 || paths.length === 0));
};

const show: Handler = (call, _options, objects) => {
  const files = objects.filter(({ text }) => /^[^/]*:./.test(text));
  if (files.length > 0) call.print(call.input(files.map((file) => withText(file, file.text.replace(/^[^:]*:/, '')))));
};

const remove: Handler = (call, options, files) => {
  // Without force, git removes only what it can restore.
  if (!options.has('-f --force') || options.has('--cached')) return;
  if (options.has('-r')) discardEdits(call, files, true);
  else for (const file of files) call.remove(file, false);
};

const forEachSubmodule: Handler = (call, options, operands) => {
  const command = new Options(argumentsAfterVerb(call, options, operands), { stopsAtOperand: true }).operands;
  // A submodule is another repository, which the look at this one does not cover.
  call.analysis.files.hasStirredGit = true;
  call.shell(concat(command, ' '));
};

const COMMANDS: ProgramTable = {
  ...DISCARDING_COMMANDS,
  ...HISTORY_COMMANDS,
  config: program({ valued: '-f --file --type' }, config),
  rm: program({ dryRun: '-n', abbreviates: '--force --cached' }, remove),
  apply: program({ valued: '-p --directory', dryRun: '--check --stat --numstat' }, (call, _options, [file]) =>
    readPatch(call, (file ? call.readText(file) : call.stdin).text),
  ),
  clone: program({ valued: '-b --branch --depth -c -o --filter' }, (call, _options, [, folder]) => {
    if (folder) call.write(withText(folder, `${folder.text}/…`), unknown(), 'edit');
  }),
  'ls-files': program({ valued: '-x --exclude' }, listFiles),
  'rev-parse': program({}, (call, options) => {
    const top = call.machine.workspace;
    const isInside = call.context.folders.every((folder) => top && `${folder}/`.startsWith(`${top}/`));
    if (options.has('--show-toplevel') && isInside) call.print(literal(`${top}\n`));
    else if (options.has('--git-dir') && isInside) call.print(literal(`${top}/.git\n`));
    else if (options.has('--short') || call.args[0]?.text === 'HEAD') call.print(literal('abc1234\n'));
  }),
  show: program({}, show),
  diff: program({ dryRun: '--quiet --stat --name-only' }, (call, options, files) => {
    if (options.has('--no-index')) call.print(derivedFrom(call.input(files)));
  }),
  credential: verbs({ fill: (call) => call.print(unknownFrom('token', 'a stored git password')) }),
  submodule: verbs({
    foreach: forEachSubmodule,
    'deinit -f|--force': (call, _options, paths) => {
      for (const path of paths.length > 0 ? paths : [pattern('*')]) call.remove(path, true);
    },
  }),
  bisect: verbs({ run: (call) => call.run(call.args.slice(1)) }),
};

function git(call: Invocation): void {
  const options = new Options(call.args, {
    valued: '-C -c --git-dir --work-tree --namespace --config-env --exec-path',
    stopsAtOperand: true,
  });
  const [verb, ...args] = options.operands;
  if (!verb || options.has('--help -h --version')) return;

  const tree = options.value('--work-tree') ?? call.context.exported('GIT_WORK_TREE');
  let inFolder = call;
  for (const folder of [...options.values('-C'), ...(tree ? [tree] : [])]) {
    call.analysis.step(call.context.depth);
    inFolder = inFolder.elsewhere({ folder, stdout: call.context.stdout });
  }
  const settings = settingsOf(call, options);
  for (const [name, value] of settings) {
    if (COMMAND_SETTING.test(name)) inFolder.shell(value, { stdout: call.context.stdout });
    if (name === 'http.sslverify') call.act('system.tls-off');
  }

  const command = Object.hasOwn(COMMANDS, verb.text) ? COMMANDS[verb.text] : undefined;
  const aliasName = `alias.${verb.text.toLowerCase()}`;
  const alias = settings.get(aliasName) ?? call.analysis.files.writtenAt(`git ${aliasName}`);
  const inner = inFolder.elsewhere({ stdout: call.context.stdout }, args);
  if (command && args.some(({ text }, at) => text === '-h' && (at === 0 || at === args.length - 1))) return;
  if (command) command(inner);
  else if (alias && !isBuiltIn(verb.text)) runAlias(inner, alias, options.values('-c'));
  call.hasPrinted = inner.hasPrinted;
}

function runAlias(call: Invocation, alias: Value, settings: readonly Value[]): void {
  const isShell = alias.text.startsWith('!');
  const quote = (setting: Value): string => `-c ${shellQuoted(setting.text)}`;
  const line = isShell ? alias.text.slice(1) : `git ${settings.map(quote).join(' ')} ${alias.text}`;
  call.shell(withText(alias, `${line} "$@"`), {}, [literal('git'), ...call.args]);
}

/** Settings given for this one command, by flag or through the environment. */
function settingsOf(call: Invocation, options: Options): Map<string, Value> {
  const settings = new Map<string, Value>();
  const given = (flag: string): [string, Value][] =>
    options
      .values(flag)
      .map(assignmentIn)
      .filter((each) => each !== undefined);
  for (const [name, value] of given('-c')) settings.set(name.toLowerCase(), value);
  for (const [name, variable] of given('--config-env')) settings.set(name.toLowerCase(), call.variable(variable.text));
  for (let index = 0; call.context.exported(`GIT_CONFIG_KEY_${index}`); index++) {
    settings.set(
      call.variable(`GIT_CONFIG_KEY_${index}`).text.toLowerCase(),
      call.variable(`GIT_CONFIG_VALUE_${index}`),
    );
  }
  const sshCommand = call.context.exported('GIT_SSH_COMMAND');
  return sshCommand && !call.context.cause.step?.parent ? settings.set('core.sshcommand', sshCommand) : settings;
}

export const GIT_PROGRAMS: ProgramTable = {
  'git hub': git,
  'git-filter-repo bfg': program({ dryRun: '--analyze' }, 'git.rewrite-history'),
};
