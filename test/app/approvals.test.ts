import { expect, onTestFinished, test, vi } from 'vitest';
import { listRequests } from '../../src/app/approvals.ts';
import { noteStart } from '../../src/app/session.ts';
import { DAY_MS } from '../../src/model/time.ts';
import { answerIn, guardIn } from '../helpers/app.ts';
import { Sandbox } from '../helpers/sandbox.ts';

test('listing requests writes nothing, and the next session records those that have expired', async () => {
  const box = new Sandbox();
  answerIn(box, 'claude-code', box.payload('Bash', { command: 'reboot' }));
  expect(listRequests(guardIn(box))).toHaveLength(1);
  const stored = box.stored();

  vi.setSystemTime(Date.now() + 4 * DAY_MS);
  onTestFinished(() => vi.useRealTimers());
  expect(listRequests(guardIn(box))).toEqual([]);
  expect(box.stored()).toBe(stored);

  noteStart(guardIn(box), 'claude-code');
  expect(await guardIn(box).records().receipts({}, 9)).toMatchObject([{ answer: { outcome: 'expired' } }]);
});
