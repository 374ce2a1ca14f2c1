import { answerHookText } from '../../src/app/answer-hook.ts';
import { openGuard } from '../../src/app/guard.ts';
import { judgeCall } from '../../src/app/review/judge.ts';
import { localContext } from '../../src/app/review/local-context.ts';

/** A guard in this process, on a sandbox's home. */
export function guardIn(box) {
  return openGuard({ cwd: box.project, env: box.env }, { home: box.home });
}

/** Judges a call in this process, looking at a sandbox's disk. The call is never run. */
export function judgeIn(box, given) {
  const guard = guardIn(box);
  const call = typeof given === 'string' ? { kind: 'shell', dialect: 'bash', command: given } : given;
  const request = { harness: 'claude-code', tool: 'Bash', call, cwd: box.project, masksOutput: true };
  const context = localContext(guard, request);
  const { action, findings } = judgeCall(guard, request, context);
  const [worst] = findings;
  return {
    action,
    rule: worst?.rule.id,
    rules: findings.map(({ rule }) => rule.id),
    subject: worst?.subject,
    lost: worst?.lost?.toSorted(),
    assumesLoss: worst?.assumesLoss,
    notices: context.notices,
  };
}

/** Answers a hook payload in this process, as the built hook would. */
export function answerIn(box, harness, text) {
  const { body, ...reply } = answerHookText(guardIn(box), { harness }, () => text);
  return { ...reply, stdout: body ? `${JSON.stringify(body)}\n` : '' };
}
