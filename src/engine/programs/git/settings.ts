import type { Invocation } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { assignmentIn, literal, type Value } from '../../interpreter/value.ts';
import { oneOf } from '../../word-lists.ts';
import type { Handler } from '../declare.ts';
import { recordStep } from './discards.ts';

/** Settings whose value git runs as a command. */
export const COMMAND_SETTING =
  /^(?:core\.(?:sshcommand|pager|editor|fsmonitor|askpass)|diff\.external|sequence\.editor|pager\..*)$/;

const isOff = oneOf('false no off 0');
const mayEnterSubmodules = oneOf('checkout read-tree reset restore switch');

/** The flags that do for a verb what settings given for this one command do. */
export function flagsFrom(settings: ReadonlyMap<string, Value>, verb: string): Value[] {
  const isOn = (name: string): boolean | undefined => {
    const value = settings.get(name);
    return value && !isOff(value.text.toLowerCase());
  };
  if (verb === 'clean' && isOn('clean.requireforce') === false) return [literal('--force')];
  const recurses = mayEnterSubmodules(verb) ? isOn('submodule.recurse') : undefined;
  return recurses === undefined ? [] : [literal(recurses ? '--recurse-submodules' : '--no-recurse-submodules')];
}

/** `git config` */
export const config: Handler = (invocation, options, operands) => {
  const [key, value] = operands[0]?.text === 'set' ? operands.slice(1) : operands;
  if (key?.text.toLowerCase() === 'core.excludesfile') recordStep(invocation, { does: 'change-ignore-rules' });
  if (!key || !value || options.has('--get --get-all --get-regexp --unset --unset-all')) return;
  const name = key.text.toLowerCase();
  if (name === 'http.sslverify') invocation.act('system.tls-off');
  // A project that keeps its hooks in a tracked folder sets this as part of its setup.
  const leavesProject = options.has('--global --system') || /^[/~]|\.\./.test(value.text);
  if (name === 'core.hookspath' && leavesProject) invocation.edit(literal('.git/hooks'));
  if (COMMAND_SETTING.test(name)) invocation.shell(value);
  // An alias may be used later in the same call.
  if (name.startsWith('alias.')) invocation.analysis.git.aliases.set(name, value);
};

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
  for (let index = 0; invocation.context.exported(`GIT_CONFIG_KEY_${index}`); index++) {
    const name = invocation.variable(`GIT_CONFIG_KEY_${index}`).text.toLowerCase();
    settings.set(name, invocation.variable(`GIT_CONFIG_VALUE_${index}`));
  }
  // The command inherits the variable, so a git that it starts would otherwise run it again without end.
  const sshCommand = invocation.context.exported('GIT_SSH_COMMAND');
  const isOutermost = !invocation.context.cause.step?.parent;
  if (sshCommand && isOutermost) settings.set('core.sshcommand', sshCommand);
  return settings;
}
