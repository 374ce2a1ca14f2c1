import { answerHook } from '../../src/app/answer-hook.ts';
import { liveSituation } from '../../src/app/review/situation.ts';
import { verdictOn } from '../../src/engine/verdict.ts';
import { parsePayload } from '../../src/harnesses/payload.ts';
import { GuardHome } from '../../src/store/guard-home.ts';

/** Judges a call in this process, looking at a sandbox's disk. The call is never run. */
export function judgeIn(box, call) {
  const situation = liveSituation(new GuardHome({ home: box.home }), { cwd: box.project, masksOutput: true });
  const { action, findings } = verdictOn(
    typeof call === 'string' ? { kind: 'shell', dialect: 'bash', command: call } : call,
    situation,
  );
  return {
    action,
    rule: findings[0]?.rule.id,
    lost: findings[0]?.lost?.toSorted(),
    assumesLoss: findings[0]?.assumesLoss,
    notices: situation.notices,
  };
}

/** Answers a hook payload in this process, as the built hook would. */
export function answerIn(box, harness, text) {
  const { body, ...reply } = answerHook({ harness, home: box.home }, () => parsePayload(text));
  return { ...reply, stdout: body ? `${JSON.stringify(body)}\n` : '' };
}
