import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { assignmentIn, derivedFrom, literal, type Value, withText } from '../../interpreter/value.ts';
import { oneOf } from '../../word-lists.ts';
import type { Handler } from '../declare.ts';
import { noteAlias } from './aliases.ts';
import { recordStep } from './discards.ts';
import { runHelper } from './helpers.ts';
import { EXPIRES_AT_ONCE } from './history.ts';
import { gitCommand } from './options.ts';

/** Settings whose value git runs as a command. A star stands for the name of a driver, tool or remote. */
const isCommandSetting = oneOf(`
  core.sshcommand core.fsmonitor core.askpass core.gitproxy core.alternaterefscommand
  interactive.difffilter diff.*.command diff.*.textconv merge.*.driver difftool.*.cmd
  mergetool.*.cmd filter.*.clean filter.*.smudge filter.*.process gpg.program gpg.*.program gpg.*.defaultkeycommand
  remote.*.uploadpack remote.*.receivepack uploadpack.packobjectshook trailer.*.cmd trailer.*.command tar.*.command
  browser.*.cmd man.*.cmd guitool.*.cmd hook.*.command imap.tunnel sendemail.tocmd sendemail.cccmd sendemail.headercmd
  sendemail.sendmailcmd`);
/** These are commands too, whose output reaches the terminal and not git. */
const showsOutput = oneOf('core.pager core.editor sequence.editor diff.external');
/** These are commands only after a `!`. */
const mayBeCommandSetting = oneOf('credential.helper credential.*.helper submodule.*.update');
const isReflogAge = oneOf('gc.reflogexpire gc.reflogexpireunreachable gc.*.reflogexpire gc.*.reflogexpireunreachable');
/** `'name=value'` or `'name'='value'` */
const QUOTED_PARAMETER = /'([^'=]+)(?:'='|=)([^']*)'/g;
const CONFIG_READS = '--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l --list';

const isOff = oneOf('false no off 0');
const mayEnterSubmodules = oneOf('checkout read-tree reset restore switch');

/** `filter.lfs.clean` is of the kind `filter.*.clean`. */
function kindOf(name: string): string {
  const [first, last] = [name.indexOf('.'), name.lastIndexOf('.')];
  return first === last ? name : `${name.slice(0, first)}.*${name.slice(last)}`;
}

/** Reports what a setting does, whether it is stored or given for one command. `name` is in lower case. */
export function applySetting(invocation: Invocation, name: string, value: Value): void {
  const kind = kindOf(name);
  const isShown = name.startsWith('pager.') || showsOutput(name);
  if (isShown || isCommandSetting(kind))
    runHelper(invocation, value, isShown ? { stdout: invocation.context.stdout } : {});
  if (mayBeCommandSetting(kind) && value.text.startsWith('!'))
    runHelper(invocation, withText(value, value.text.slice(1)));
  if (name === 'core.excludesfile') recordStep(invocation, { does: 'change-ignore-rules' });
  const checksTls = kind === 'http.sslverify' || kind === 'http.*.sslverify';
  if (checksTls && isOff(value.text.toLowerCase())) invocation.act('system.tls-off');
}

/** True when the settings make `git gc` empty the reflog. */
export function expiresReflog(settings: ReadonlyMap<string, Value>): boolean {
  return [...settings].some(([name, { text }]) => isReflogAge(kindOf(name)) && EXPIRES_AT_ONCE.test(text));
}

/** The flags that do for a verb what settings given for this one command do. */
export function flagsFrom(settings: ReadonlyMap<string, Value>, verb: string): Value[] {
  const isOn = (name: string): boolean | undefined => {
    const value = settings.get(name);
    return value && !isOff(value.text.toLowerCase());
  };
  if (verb === 'clean' && isOn('clean.requireforce') === false) return [literal('--force')];
  if (verb === 'push') return [...settings].flatMap(([name, { text }]) => pushFlagsFrom(kindOf(name), text));
  const recurses = mayEnterSubmodules(verb) ? isOn('submodule.recurse') : undefined;
  return recurses === undefined ? [] : [literal(recurses ? '--recurse-submodules' : '--no-recurse-submodules')];
}

function pushFlagsFrom(kind: string, value: string): Value[] {
  if (kind === 'remote.*.mirror' && !isOff(value.toLowerCase())) return [literal('--mirror')];
  return kind === 'remote.*.push' && value.startsWith('+') ? [literal('--force')] : [];
}

const configure: Handler = (invocation, options, operands) => {
  const verb = operands[0]?.text;
  const file = options.value('-f --file');
  if (options.has(CONFIG_READS) || verb === 'get' || verb === 'list') {
    if (file && options.has('-l --list') && !options.has('--name-only'))
      invocation.print(derivedFrom(invocation.read(file)));
    return;
  }
  const [key, value] = verb === 'set' || verb === 'unset' ? operands.slice(1) : operands;
  const unsets = verb === 'unset' || options.has('--unset --unset-all --remove-section');
  const name = key?.text.toLowerCase() ?? '';
  if (file && (value || unsets)) invocation.edit(file);
  if (unsets && name === 'core.excludesfile') recordStep(invocation, { does: 'change-ignore-rules' });
  if (!value || unsets) return;
  applySetting(invocation, name, value);
  // A project that keeps its hooks in a tracked folder sets this as part of its setup.
  const leavesProject = options.has('--global --system') || /^[/~]|\.\./.test(value.text);
  if (name === 'core.hookspath' && leavesProject) invocation.edit(literal('.git/hooks'));
  // An alias may be used later in the same call.
  if (name.startsWith('alias.')) noteAlias(invocation, name, value);
};

/** `git config` */
export const config = gitCommand(
  {
    valued: '-f --file --blob -t --type --default --comment --value --url',
    flags: `${CONFIG_READS} --global --system --local --worktree --replace-all --add --unset --unset-all --rename-section
      --remove-section --fixed-value -e --edit --bool --int --bool-or-int --bool-or-str --path --expiry-date -z --null
      --name-only --includes --show-origin --show-scope --show-names --all --regexp --append`,
  },
  configure,
);

/** Settings given for this one command, by flag or through the environment. */
export function settingsOf(invocation: Invocation, options: Options): Map<string, Value> {
  const settings = new Map<string, Value>();
  const given = (flag: string): [string, Value][] =>
    options
      .values(flag)
      .map(assignmentIn)
      .filter((each) => each !== undefined);
  for (const [name, value] of given('-c')) settings.set(name.toLowerCase(), value);
  for (const [name, variable] of given('--config-env'))
    settings.set(name.toLowerCase(), invocation.variable(variable.text));
  for (let index = 0; invocation.context.exported(`GIT_CONFIG_KEY_${index}`)?.text; index++) {
    const name = invocation.variable(`GIT_CONFIG_KEY_${index}`).text.toLowerCase();
    settings.set(name, invocation.variable(`GIT_CONFIG_VALUE_${index}`));
  }
  const parameters = invocation.context.exported('GIT_CONFIG_PARAMETERS')?.text ?? '';
  for (const [, name = '', value = ''] of parameters.matchAll(QUOTED_PARAMETER))
    settings.set(name.toLowerCase(), literal(value));
  if (invocation.context.exported('GIT_SSL_NO_VERIFY')) settings.set('http.sslverify', literal('false'));
  return settings;
}
