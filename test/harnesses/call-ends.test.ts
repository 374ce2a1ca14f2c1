import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HARNESS_NAMES } from '../../src/catalog/index.ts';
import { OversizedPayload } from '../../src/model/oversized-payload.ts';
import { guardIn } from '../helpers/app.ts';
import { githubToken } from '../helpers/fake-keys.ts';
import { Sandbox } from '../helpers/sandbox.ts';
import { DRAFT, LOSS_REPORT, withWiper } from '../helpers/wiper.ts';
import { DRIVERS } from './drivers.ts';

const DRAFTS = ['earlier.md', 'first.md', 'second.md', 'late.md'];
const SHOWS_OUTPUT_AS_IT_IS = ['cursor', 'antigravity'];
/** OpenCode has no background commands, and Antigravity does not tell of them. */
const NEVER_GOES_ON = ['opencode', 'antigravity'];

const commandFor = (name) => `node tidy.cjs ${DRAFTS.indexOf(name)}`;
const wipe = (box, name) => box.run('/bin/sh', ['-c', commandFor(name)], { reject: true });
const recordsIn = (box) => [...guardIn(box).stores.checkpoints.calls(box.project)];

async function start(harness, config) {
  const box = withWiper(new Sandbox(), DRAFTS);
  const driver = await DRIVERS[harness](box, config);
  const runWiper = async (name, how) => {
    const id = String(DRAFTS.indexOf(name));
    await driver.before(id, commandFor(name));
    wipe(box, name);
    return driver.after(id, commandFor(name), { output: 'Tidied.', ...how });
  };
  return { box, driver, runWiper };
}

function expectReport({ model, user }, name) {
  expect(model).toContain(`${LOSS_REPORT}: ${name}`);
  expect(user).toContain(`${LOSS_REPORT}: ${name}`);
}

describe.each(HARNESS_NAMES)('%s', (harness) => {
  test('a hidden wipe is reported to both, and undo --turn restores what this turn lost', async () => {
    const { box, driver, runWiper } = await start(harness);
    await driver.prompt();
    expectReport(await runWiper('earlier.md'), 'earlier.md');

    await driver.prompt();
    const withSecret = await runWiper('first.md', { output: `key ${githubToken()}` });
    expectReport(withSecret, 'first.md');
    expect(withSecret.model).not.toContain(githubToken());
    expect(withSecret.model.includes('[REDACTED:github-token')).toBe(!SHOWS_OUTPUT_AS_IT_IS.includes(harness));
    await driver.injected?.();
    expectReport(await runWiper('second.md', { fails: true }), 'second.md');
    expect(recordsIn(box).map(({ open }) => open)).toEqual([undefined, undefined, undefined]);

    expect(box.cli('undo', '--turn')).toMatchObject({ status: 0 });
    expect([box.read('first.md'), box.read('second.md')]).toEqual([DRAFT, DRAFT]);
    expect(existsSync(box.path('earlier.md'))).toBe(false);
  });

  test('a call that changes nothing or is refused leaves no checkpoint, and one that goes on keeps its own', async () => {
    const { box, driver } = await start(harness);
    const command = commandFor('late.md');
    await driver.prompt();
    await driver.before('1', command);
    expect(await driver.after('1', command, { output: 'Tidied.' })).toEqual({ model: '[]', user: '' });
    if (driver.refuse) {
      await driver.before('2', command);
      await driver.refuse('2', command);
    }
    expect(recordsIn(box)).toEqual([]);
    if (NEVER_GOES_ON.includes(harness)) return;

    await driver.before('3', command);
    await driver.after('3', command, { output: '', goesOn: true });
    wipe(box, 'late.md');
    box.cli('undo', '--turn');
    expect(box.read('late.md')).toBe(DRAFT);
  });
});

test('dsh reports a loss with masking switched off', async () => {
  const { runWiper } = await start('dsh', { enableSanitizer: false });
  expectReport(await runWiper('first.md'), 'first.md');
});

test('in Cursor, a command that another hook changes between its two events has one checkpoint', async () => {
  const { box, driver } = await start('cursor');
  driver.before('1', commandFor('first.md'), commandFor('second.md'));
  expect(recordsIn(box).map(({ summary }) => summary)).toEqual([commandFor('second.md')]);
});

test("in Codex, a patch in a here-document ends its command's checkpoint", async () => {
  const { box, driver } = await start('codex');
  const command = '*** Begin Patch\n*** Add File: new.txt\n+x\n*** End Patch';
  const patch = { tool_name: 'apply_patch', tool_input: { command }, tool_use_id: 'inner', parent_tool_use_id: '1' };
  driver.before('1', `apply_patch <<'EOF'\n${command}\nEOF`);
  driver.send({ hook_event_name: 'PreToolUse', ...patch });
  box.write({ 'new.txt': 'x\n' });
  driver.send({ hook_event_name: 'PostToolUse', ...patch, tool_response: 'Success.' });
  expect(recordsIn(box)).toMatchObject([{ endedAt: expect.any(String) }]);
});

test('a call ends even if its output has too many values to read', async () => {
  const { box, runWiper } = await start('claude-code');
  expectReport(await runWiper('first.md', { output: Array(1_000_001).fill(0) }), 'first.md');
  expect(recordsIn(box)).toMatchObject([{ endedAt: expect.any(String) }]);
});

test('the outline of a payload lacks only its output, wherever the text is cut', () => {
  const kept = { tool_input: { result: 'a "result": \\' }, tool_use_id: 'é,}' };
  const text = JSON.stringify({ tool_response: [{ a: '\\"}],' }, 1], ...kept, error: 'a,b' }, null, 1);
  for (let cut = 0; cut < text.length; cut++) {
    const { outline } = new OversizedPayload('', [text.slice(0, cut), text.slice(cut)]);
    expect(JSON.parse(outline)).toEqual({ tool_response: {}, ...kept, error: {} });
  }
});

test("Hermes's plugin, under real Python, tells of turns, ends and refusals", () => {
  const box = withWiper(new Sandbox(), DRAFTS);
  box.cli('install', 'hermes');
  const script = `
import os, runpy, sys, types
hooks = {}
runpy.run_path(sys.argv[1])["register"](types.SimpleNamespace(register_hook=hooks.__setitem__))
call = dict(tool_name="terminal", args={"command": "node tidy.cjs 1"}, session_id="child")
hooks["pre_llm_call"](user_message="Go.", session_id="s", platform="cli")
hooks["pre_llm_call"](user_message="Go.", session_id="child", platform="subagent", parent_session_id="s")
hooks["pre_tool_call"](tool_call_id="refused", **call)
hooks["post_tool_call"](tool_call_id="refused", status="blocked", **call)
hooks["pre_tool_call"](tool_call_id="ran", **call)
os.system(call["args"]["command"])
hooks["post_tool_call"](tool_call_id="ran", status="ok", **call)
print(hooks["transform_tool_result"](tool_call_id="ran", result="Tidied.", **call))`;
  const { stdout, stderr } = box.run('python3', ['-c', script, box.path('~/.hermes/plugins/hol-guard/__init__.py')]);
  expectReport({ model: stdout, user: stderr }, 'first.md');
  expect(recordsIn(box)).toMatchObject([{ session: 's' }]);
  expect(box.cli('undo', '--turn').status).toBe(0);
  expect(box.read('first.md')).toBe(DRAFT);
});
