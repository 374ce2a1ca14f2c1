import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { answerHookText } from '../../../src/app/answer-hook.ts';
import { Guard, openGuard } from '../../../src/app/guard.ts';
import { MASK_EXPLANATION } from '../../../src/model/mask.ts';
import { newId } from '../../../src/system/ids.ts';
import { guardIn } from '../../helpers/app.ts';
import { githubToken } from '../../helpers/fake-keys.ts';
import { journalReceipts } from '../../helpers/resident.ts';
import { Sandbox } from '../../helpers/sandbox.ts';
import { DRAFT, LOSS_REPORT, withWiper } from '../../helpers/wiper.ts';

const CHANGING_METHODS = ['append', 'write', 'put', 'remove', 'take', 'leave', 'add', 'keep', 'remember', 'update'];

/** Stores whose process dies after so many changes: from then on, nothing reaches the disk. */
function dyingAfter(stores, life) {
  return new Proxy(stores, {
    get(target, name) {
      const member = target[name];
      if (typeof member === 'object') return dyingAfter(member, life);
      if (typeof member !== 'function') return member;
      return (...args) => {
        if (CHANGING_METHODS.includes(name) && life.changesLeft-- <= 0) throw new Error('killed');
        return member.apply(target, args);
      };
    },
  });
}

/** The resident dies after `changes` steps, before its answer is out, and a new Node answers. */
function answerTwice(box, harness, payload, changes) {
  const id = newId();
  const life = { changesLeft: changes };
  const open = (options) => openGuard({ cwd: box.project, env: box.env }, { home: box.home, ...options });
  const { stores, caller, options } = open({ attempt: { id, isRetry: false }, afterAnswer: () => {} });
  answerHookText(new Guard(dyingAfter(stores, life), caller, options), { harness }, () => payload);
  // Its pending look would be taken over, since its process is gone. This one is not.
  rmSync(box.path('~/.hol-guard/snapshots/looks'), { recursive: true, force: true });

  const retry = open({ attempt: { id, isRetry: true } });
  const reply = answerHookText(retry, { harness }, () => payload);
  retry.finishAttempt();
  return { id, text: JSON.stringify(reply), hasDiedEarly: life.changesLeft < 0 };
}

/** Has the resident die at each step in turn, and lastly after them all. */
function atEveryStep(check) {
  let changes = 0;
  while (check(changes).hasDiedEarly) changes++;
  expect(changes).toBeGreaterThan(1);
}

describe('wherever the first attempt at a call dies', () => {
  test('the call has one receipt and one checkpoint, and gets its approval, which no later call does', () => {
    const box = new Sandbox();
    const command = 'echo "# note" >> ~/.bashrc';
    atEveryStep((changes) => {
      box.bash(command);
      box.cli('approvals', 'approve', box.json('approvals').next_request_id);
      const answer = answerTwice(box, 'claude-code', box.payload('Bash', { command }), changes);
      expect(answer.text).not.toContain('permissionDecision');
      expect(journalReceipts(box).filter(({ id }) => id === answer.id)).toMatchObject([{ action: 'allow' }]);
      expect(guardIn(box).stores.checkpoints.callsWithId(answer.id)).toHaveLength(1);
      expect(box.bash(command).decision).toBe('ask');
      return answer;
    });
  });

  test('the model hears of a loss, and of what a mask is, and the loss can be undone', () => {
    const box = withWiper(new Sandbox(), ['draft.md']);
    atEveryStep((changes) => {
      const call = { tool_use_id: `call_${changes}`, session_id: `session_${changes}` };
      box.bash('node tidy.cjs 0', call);
      box.run(process.execPath, ['tidy.cjs', '0']);
      const end = { ...call, hook_event_name: 'PostToolUse', tool_response: { stdout: githubToken() } };
      const answer = answerTwice(box, 'claude-code', box.payload('Bash', {}, end), changes);
      expect(answer.text).toContain(`${LOSS_REPORT}: draft.md`);
      expect(answer.text).toContain(JSON.stringify(MASK_EXPLANATION).slice(1, 40));
      box.cli('undo', '--last');
      expect(box.read('draft.md')).toBe(DRAFT);
      return answer;
    });
  });
});
