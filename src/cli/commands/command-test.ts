import { createInterface } from 'node:readline';
import { type Command, Option } from 'commander';
import { FAILURE_RULE } from '../../app/review/failure.ts';
import { explanationOf, reasonOf, type Sanitizer } from '../../app/review/messages.ts';
import { liveSituation } from '../../app/review/situation.ts';
import type { Effect } from '../../engine/interpreter/effect.ts';
import { Redactor } from '../../engine/redact/redactor.ts';
import { staticContext, type Verdict, verdictOn } from '../../engine/verdict.ts';
import { fieldsOf, optionalText, parsePayload, requiredText } from '../../harnesses/payload.ts';
import { POLICY_ACTIONS } from '../../model/decision.ts';
import { printable } from '../../model/display.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import type { Dialect } from '../../model/tool-call.ts';
import { newKey } from '../../system/ids.ts';
import { addCommand } from '../common.ts';
import { type CommonOptions, homeOf, startFolderOf } from '../common-options.ts';
import { describeEffect } from '../effect-text.ts';
import { print, printJson, styled, styledAction, warn } from '../output.ts';

const DIALECTS = ['bash', 'powershell', 'cmd'] as const;

interface TestOptions extends CommonOptions {
  readonly shell: Dialect;
  readonly jsonl?: boolean;
}

export function addCommandTest(program: Command): void {
  const command = program.command('command').description('judge a command without running or recording it');
  const shell = (): Option =>
    new Option('--shell <name>', 'the shell that would run it').choices(DIALECTS).default('bash');
  addCommand(command, 'test [text]', 'print the verdict that the hook would give, here and now', [
    'command test "git reset --hard"',
    'command test --jsonl < commands.jsonl',
  ])
    .addOption(shell())
    .option('--jsonl', 'judge many commands from standard input, without looking at this machine')
    .action((text: string | undefined, options: TestOptions) =>
      options.jsonl ? judgeLines() : judgeOne(text, options, false),
    );
  addCommand(command, 'explain <text>', 'also print the programs, effects and findings behind the verdict', [
    'command explain "cd /tmp && rm -rf ../etc"',
  ])
    .addOption(shell())
    .action((text: string, options: TestOptions) => judgeOne(text, options, true));
}

/** Static mode: one line out for each line in. A line that cannot be read is denied, as the hook would deny it. */
async function judgeLines(): Promise<void> {
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    if (line.trim() === '') continue;
    try {
      const fields = fieldsOf(parsePayload(line));
      const dialect = DIALECTS.find((name) => name === (optionalText(fields, 'shell') ?? 'bash'));
      if (!dialect) throw new Error(`shell must be one of ${DIALECTS.join(', ')}`);
      const situation = staticContext(requiredText(fields, 'cwd'), requiredText(fields, 'home'));
      const { action, findings } = verdictOn(
        { kind: 'shell', dialect, command: requiredText(fields, 'command') },
        situation,
      );
      print(JSON.stringify({ action, rule: findings[0]?.rule.id ?? null }));
    } catch (error) {
      print(JSON.stringify({ action: 'deny', rule: FAILURE_RULE, error: messageOf(error) }));
    }
  }
}

function judgeOne(command: string | undefined, options: TestOptions, explains: boolean): void {
  if (command === undefined) throw new UserError('Give the command as one quoted argument, or use --jsonl.', 'usage');
  const situation = liveSituation(homeOf(options), { cwd: startFolderOf(options), masksOutput: true });
  const verdict = verdictOn({ kind: 'shell', dialect: options.shell, command }, situation);
  // A key of its own, so that judging a command writes nothing to the guard home.
  const key = newKey();
  const redactor = new Redactor(() => key);
  const sanitize: Sanitizer = (text) => redactor.text(text);
  const describe = (effect: Effect): string => sanitize(describeEffect(effect, situation.machine));
  const programs = verdict.effects.filter(({ kind }) => kind === 'run').map(describe);
  const effects = verdict.effects.filter(({ kind }) => kind !== 'run').map(describe);
  for (const notice of situation.notices) warn(notice);

  if (options.json) {
    printJson({ ...verdictJson(verdict, sanitize), command_model: { shell: options.shell, programs }, trace: effects });
    return;
  }
  const [worst] = verdict.findings;
  print(styledAction(verdict.action), ...(worst ? explanationOf(worst, sanitize) : []));
  if (!explains) return;
  const findings = verdict.findings.map(
    (finding) => `${finding.action} ${finding.rule.id} (${finding.rule.severity}): ${reasonOf(finding, sanitize)}`,
  );
  for (const [title, lines] of Object.entries({ Programs: programs, Effects: effects, Findings: findings })) {
    print(
      '',
      styled('bold', title),
      (lines.length > 0 ? lines : ['none']).map((line) => `  ${printable(line)}`).join('\n'),
    );
  }
}

function verdictJson({ action, findings }: Verdict, sanitize: Sanitizer): object {
  const [worst] = findings;
  return {
    schema_version: 2,
    status: worst ? 'review' : 'no_match',
    action,
    minimum_action: POLICY_ACTIONS[action],
    controlling_rule_id: worst?.rule.id ?? null,
    classification: worst?.rule.severity ?? null,
    risk_classes: [...new Set(findings.map(({ rule }) => rule.id.split('.')[0]))],
    rules: findings.map((finding) => ({
      rule_id: finding.rule.id,
      severity: finding.rule.severity,
      action: finding.action,
      reason: reasonOf(finding, sanitize),
      safer_alternatives: finding.rule.safer ?? [],
    })),
  };
}
