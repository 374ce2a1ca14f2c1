import { expect, test } from 'vitest';
import { Sandbox } from '../helpers/sandbox.ts';
import { LOSS_REPORT, withWiper } from '../helpers/wiper.ts';

test('a call with 70 MB of output still ends, and its loss is reported', () => {
  const box = withWiper(new Sandbox(), ['draft.md']);
  const input = { command: 'node tidy.cjs 0' };
  box.hook(box.payload('Bash', input));
  box.run('/bin/sh', ['-c', input.command], { reject: true });
  const ended = { hook_event_name: 'PostToolUse', tool_response: { stdout: 'é'.repeat(35 * 1024 * 1024) } };
  const { reply, stderr } = box.hook(box.payload('Bash', input, ended));
  expect(stderr).toContain(`${LOSS_REPORT}: draft.md`);
  expect(reply.systemMessage).toContain(`${LOSS_REPORT}: draft.md`);
});
