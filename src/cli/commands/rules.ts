import type { Command } from 'commander';
import { describeMachine } from '../../engine/paths/machine.ts';
import { RULES } from '../../engine/rules/index.ts';
import { judge } from '../../engine/rules/policy.ts';
import type { Example, Rule } from '../../engine/rules/rule.ts';
import type { Decision } from '../../model/decision.ts';
import { UserError } from '../../model/errors.ts';
import { didYouMean } from '../../model/spelling.ts';
import { describeCall } from '../../model/tool-call.ts';
import { loadSettings } from '../../store/settings/load.ts';
import { addCommand } from '../common.ts';
import { type CommonOptions, homeOf } from '../common-options.ts';
import { print, printFields, printJson, printTable, styled, warn } from '../output.ts';

export function addRules(program: Command): void {
  addCommand(program, 'rules [id]', 'list the rules, or explain one', ['rules', 'rules git.discard']).action(
    (id: string | undefined, options: CommonOptions) => {
      const rule = RULES.find((each) => each.id === id);
      if (id !== undefined && !rule)
        throw new UserError(
          `Unknown rule "${id}": ${didYouMean(
            id,
            RULES.map((each) => each.id),
          )}`,
          'usage',
        );
      if (rule) showRule(rule, options);
      else listRules(options);
    },
  );
}

export function exampleText(example: Example): string {
  if (typeof example === 'string') return example;
  if (example.kind === 'shell') return `${example.command}   (${example.dialect})`;
  const input = example.kind === 'external' ? ` ${JSON.stringify(example.input)}` : '';
  return `(tool) ${describeCall(example)}${input}`;
}

/** The action that a rule has under the user's settings. */
function actionsUnder(options: CommonOptions): (rule: Rule) => Decision | undefined {
  const home = homeOf(options);
  const { settings, problem } = loadSettings(home);
  if (problem) warn(problem);
  const machine = describeMachine({ home: home.userHome, workspace: home.userHome });
  return (rule) => judge([{ rule, cause: { source: '', site: 'local' } }], [], { user: settings }, machine)[0]?.action;
}

function ruleJson(rule: Rule, action: Decision | undefined): object {
  const { id, severity, does, why, safer, examples, nearMisses } = rule;
  return {
    rule_id: id,
    severity,
    action,
    description: `The call ${does}.`,
    reason: why,
    safer_alternatives: safer,
    examples: examples.map(exampleText),
    near_misses: nearMisses.map(exampleText),
  };
}

function listRules(options: CommonOptions): void {
  const actionOf = actionsUnder(options);
  if (options.json) printJson({ items: RULES.map((rule) => ruleJson(rule, actionOf(rule))) });
  else
    printTable(
      ['Rule', 'Severity', 'Action', 'Fires when a call…'],
      RULES.map((rule) => [rule.id, rule.severity, actionOf(rule) ?? '', rule.does]),
    );
}

export function showRule(rule: Rule, options: CommonOptions): void {
  const action = actionsUnder(options)(rule);
  if (options.json) {
    printJson(ruleJson(rule, action));
    return;
  }
  const { id, severity, does, why, safer } = rule;
  printFields({
    Rule: id,
    Severity: severity,
    Action: action,
    Fires: `when a call ${does}`,
    Why: why,
    Safer: safer.join(' For example: '),
  });
  for (const [title, examples] of [
    ['Fires on', rule.examples],
    ['Does not fire on', rule.nearMisses],
  ] as const) {
    if (examples.length > 0)
      print('', styled('bold', title), ...examples.map((example) => `  ${exampleText(example)}`));
  }
}
