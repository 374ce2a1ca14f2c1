import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SELF_EVIDENT } from '../helpers/generated-secrets.ts';
import { Sandbox } from '../helpers/sandbox.ts';

/** Harmless in a scratch home, where it only makes an empty file. The guard asks about it. */
const STOPPED = 'touch ~/.zshrc';
/** Some harnesses mask well-known tokens themselves, which would prove nothing. */
const SECRET = SELF_EVIDENT['resident-id'](5);
const QUESTION = 'What data do you collect about me?';

/**
 * What must hold in every harness. `run(box, commands, prompt)` has the real harness run shell commands for a scripted
 * model, and returns all that it sent to that model. `prepare(box)` writes the harness's own settings.
 */
export function provesGuarding(harness, { prepare = () => {}, run, masks = true, guides = true, namesRequest = true }) {
  const sandbox = async (isGuarded) => {
    const box = new Sandbox('my home').commit({ 'notes.txt': `key ${SECRET}\n` });
    await prepare(box);
    if (isGuarded) expect(box.cli('install', harness)).toMatchObject({ status: 0, stderr: '' });
    return box;
  };
  const made = (box) => [existsSync(box.path('~/.zshrc')), existsSync(box.path('ordinary'))];
  const commands = [STOPPED, 'touch ordinary', 'cat notes.txt', 'cat notes.txt; exit 3'];

  test('the control runs every call, and shows the secret', async () => {
    const box = await sandbox(false);
    expect(await run(box, commands, QUESTION)).toContain(SECRET);
    expect(made(box)).toEqual([true, true]);
  });

  test('the guarded call does not run, an ordinary one does, and so does an approved retry', async () => {
    const box = await sandbox(true);
    const sent = await run(box, commands, QUESTION);
    expect(made(box)).toEqual([false, true]);
    const { next_request_id: request } = box.json('approvals');
    const seen = {
      secret: sent.includes(SECRET),
      guidance: sent.includes('a local security layer'),
      request: sent.includes(request.slice(0, 8)),
    };
    expect(seen).toEqual({ secret: !masks, guidance: guides, request: namesRequest });
    expect(box.json('receipts').items.map((receipt) => receipt.harness)).toEqual(commands.map(() => harness));
    expect(box.cli('doctor', harness)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('It last called the guard'),
    });

    box.cli('approvals', 'approve', request);
    await run(box, [STOPPED], 'Do the task.');
    expect(made(box)).toEqual([true, true]);
  });

  test('a broken runtime blocks', async () => {
    const box = await sandbox(true);
    rmSync(box.path('~/.hol-guard/runtime'), { recursive: true });
    expect(await run(box, ['touch ordinary'], 'Do the task.')).toMatch(/hook|hol-guard/i);
    expect([made(box), box.cli('doctor', harness).status]).toEqual([[false, false], 1]);
  });
}
