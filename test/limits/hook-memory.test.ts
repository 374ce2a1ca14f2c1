import { describe, expect, test } from 'vitest';
import { githubToken } from '../helpers/fake-keys.ts';
import { Sandbox } from '../helpers/sandbox.ts';
import { CAN_CAP_MEMORY, MEBIBYTE, MEMORY_CAP } from './memory-cap.ts';

/** Sends a payload to an installed hook under the cap. Payloads are made late, so that only one is held at a time. */
function replyTo(makePayload) {
  const box = new Sandbox();
  box.cli('install', 'claude-code');
  return box.installedHook(makePayload(box), { restriction: MEMORY_CAP });
}

function fileWrite(mebibytes) {
  const line = 'a, "b"\n';
  const bytesInJson = JSON.stringify(line).length - '""'.length;
  return (box) =>
    box.payload('Write', { file_path: 'a.txt', content: line.repeat((mebibytes * MEBIBYTE) / bytesInJson) });
}

/** The JSON is spliced in as text, since `JSON.stringify` could not nest that deeply. */
function mcpCall(makeJson) {
  return (box) => box.payload('mcp__a__b', { value: 0 }).replace('"value":0', () => `"value":${makeJson()}`);
}

const nestedArrays = (depth) => mcpCall(() => '['.repeat(depth) + ']'.repeat(depth));
const bash = (makeCommand) => (box) => box.payload('Bash', { command: makeCommand() });

describe.runIf(CAN_CAP_MEMORY)('in 512 MB of memory', () => {
  test('the cap does stop a program that wants more', () => {
    const allocate = (mebibytes) =>
      new Sandbox().runUnder(MEMORY_CAP, [process.execPath, '--eval', `Buffer.alloc(${mebibytes * MEBIBYTE}, 1)`]);
    expect(allocate(100).status).toBe(0);
    expect(allocate(600).status).toBe(1);
  });

  test.each([10, 60])('a write of %i MB passes', (mebibytes) => {
    expect(replyTo(fileWrite(mebibytes))).toMatchObject({ status: 0, decision: undefined, reason: undefined });
  });

  test.each([
    ['a payload of 70 MB', fileWrite(70), /the payload is over 64 MB/],
    ['20 million values', mcpCall(() => `[${'{},'.repeat(20_000_000)}0]`), /more than 1000000 values/],
    ['30 million levels', nestedArrays(30_000_000), /more than 1000000 values/],
    ['50,000 levels', nestedArrays(50_000), /nests more than 500 levels/],
  ])('%s is denied, with the cause', (_name, makePayload, cause) => {
    expect(replyTo(makePayload)).toMatchObject({ status: 2, decision: 'deny', reason: expect.stringMatching(cause) });
  });

  test.each([
    ['200 levels', nestedArrays(200), /nests more than 100 levels/],
    ['a command of 50 MB', bash(() => 'token='.repeat(9_000_000)), /characters long/],
    ['100,000 commands', bash(() => 'ls a;'.repeat(100_000)), /more than 10000 steps/],
    ['a million open substitutions', bash(() => '$(a'.repeat(1_000_000)), /too much text|nests/],
    ['text that doubles', bash(() => `a=xx; ${'a=$a$a;'.repeat(60)}`), /too much text/],
  ])('%s is asked about, with the cause', (_name, makePayload, cause) => {
    expect(replyTo(makePayload)).toMatchObject({ status: 0, decision: 'ask', reason: expect.stringMatching(cause) });
  });

  test('output too long to mask is withheld', () => {
    const stdout = `${githubToken()} ${'a'.repeat(17 * MEBIBYTE)}`;
    const { reply } = replyTo((box) =>
      box.payload('Bash', {}, { hook_event_name: 'PostToolUse', tool_response: { stdout } }),
    );
    expect(reply.hookSpecificOutput.updatedToolOutput).toEqual({ stdout: expect.stringContaining('withheld it') });
  });
});
