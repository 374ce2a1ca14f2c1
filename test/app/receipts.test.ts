import { expect, onTestFinished, test, vi } from 'vitest';
import { streamReceipts } from '../../src/app/receipts.ts';
import { answerIn, guardIn } from '../helpers/app.ts';
import { Sandbox } from '../helpers/sandbox.ts';

test('following without a starting point gives only what is recorded from then on', async () => {
  const box = new Sandbox();
  const review = (command) => answerIn(box, 'claude-code', box.payload('Bash', { command }));
  review('reboot');
  const guard = guardIn(box);
  const looks = vi.spyOn(guard, 'records');
  const pages = streamReceipts(guard, { actions: ['deny'] }, { follows: true })[Symbol.asyncIterator]();
  onTestFinished(() => pages.return());
  const first = pages.next();

  // By its third look at the records, the stream has settled where it starts.
  await vi.waitUntil(() => looks.mock.calls.length >= 3, { timeout: 30_000 });
  review('ls');
  review('reboot now');
  expect((await first).value).toMatchObject([{ summary: 'reboot now' }]);
});
