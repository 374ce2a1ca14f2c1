import { execFileSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { OutOfTime, withinSeconds } from '../../src/system/deadline.ts';
import { githubToken } from '../helpers/fake-keys.ts';
import { judge } from '../helpers/judge.ts';
import { CLI, Sandbox } from '../helpers/sandbox.ts';

const MEBIBYTE = 1024 * 1024;
const MEMORY_CAP = `ulimit -d ${512 * 1024}; exec`;
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

function installed() {
  const box = new Sandbox();
  box.cli('install', 'claude-code');
  return box;
}

describe.runIf(process.platform === 'linux')('in 512 MB of memory', () => {
  test('the cap does stop a program that wants more', () => {
    const allocate = (mebibytes) => [process.execPath, '-e', `Buffer.alloc(${mebibytes * MEBIBYTE}, 1)`];
    expect([100, 600].map((size) => new Sandbox().runUnder(MEMORY_CAP, allocate(size)).status)).toEqual([0, 1]);
  });

  const bash = (command) => (box) => box.payload('Bash', { command: command() });
  const write = (size) => (box) => box.payload('Write', { file_path: 'a.txt', content: 'a, "b"\n'.repeat(size / 10) });
  const external = (json) => (box) =>
    box.payload('mcp__a__b', { value: 0 }).replace('"value":0', () => `"value":${json()}`);

  test.each([
    ['a write of 10 MB', write(10 * MEBIBYTE), undefined, undefined],
    ['a write of 60 MB', write(60 * MEBIBYTE), undefined, undefined],
    ['a payload of 70 MB', write(70 * MEBIBYTE), 'deny', 'the payload is over 64 MB'],
    ['20 million values', external(() => `[${'{},'.repeat(20e6)}0]`), 'deny', 'more than 1000000 values'],
    ['30 million levels', external(() => nested(30e6)), 'deny', 'more than 1000000 values'],
    ['50,000 levels', external(() => nested(50_000)), 'deny', 'nests more than 500 levels'],
    ['200 levels', external(() => nested(200)), 'ask', 'nests more than 100 levels'],
    ['a command of 50 MB', bash(() => 'token='.repeat(9e6)), 'ask', 'characters long'],
    ['100,000 commands', bash(() => 'ls a;'.repeat(1e5)), 'ask', 'more than 10000 steps'],
    ['a million open substitutions', bash(() => '$(a'.repeat(1e6)), 'ask', 'too much text|nests'],
    ['text that doubles', bash(() => `a=xx; ${'a=$a$a;'.repeat(60)}`), 'ask', 'too much text'],
  ])('%s gets a clear answer', (_name, payloadOf, decision, cause) => {
    const box = installed();
    const reply = box.installedHook(payloadOf(box), { restriction: MEMORY_CAP });
    expect([reply.status, reply.decision, reply.reason]).toEqual([
      decision === 'deny' ? 2 : 0,
      decision,
      cause && expect.stringMatching(cause),
    ]);
  });

  test('output too long to mask is withheld', () => {
    const box = installed();
    const stdout = `${githubToken()} ${'a'.repeat(17 * MEBIBYTE)}`;
    const payload = box.payload('Bash', {}, { hook_event_name: 'PostToolUse', tool_response: { stdout } });
    const { reply } = box.installedHook(payload, { restriction: MEMORY_CAP });
    expect(reply.hookSpecificOutput.updatedToolOutput).toEqual({ stdout: expect.stringContaining('withheld it') });
  });

  test('a scan names a file that is too large, and refuses a folder with too many', () => {
    const box = new Sandbox().write({ 'SKILL.md': '---\nname: a\ndescription: b\n---\n', 'huge.js': '' });
    const scan = () => box.runUnder(MEMORY_CAP, [process.execPath, CLI, 'scan']);
    truncateSync(box.path('huge.js'), 2048 * MEBIBYTE);
    expect(scan()).toMatchObject({ status: 0, stdout: expect.stringContaining('huge.js (over 32 MB)') });
    execFileSync('sh', ['-c', 'seq 200001 | xargs touch'], { cwd: box.project });
    expect(scan()).toMatchObject({ status: 1, stderr: expect.stringContaining('more than 200000 files') });
  });
});

test('work that does not end is cut off, even inside a regular expression', () => {
  expect(withinSeconds(1, () => 'done')).toBe('done');
  expect(() => withinSeconds(1, () => /^(?:a+)+$/.test(`${'a'.repeat(80)}!`))).toThrow(OutOfTime);
});

// `npm run bench growth` found each of these to take minutes, or never to end. Here only the test's timeout would tell.
test.each(
  [
    ['perl', `unlink ${'glob '.repeat(200)}"a"`, 'allow'],
    ['perl', `s${'/a'.repeat(500_000)}`, 'ask'],
    ['javascript', `a${"('b')".repeat(300_000)}`, 'allow'],
    ['awk', `{ printf "%s"${'%s"'.repeat(300_000)} }`, 'ask'],
    ['bash', `ln -s ${'a -s '.repeat(200_000)}`, 'ask'],
    ['bash', `f(){ f|${'f& '.repeat(300_000)}};f`, 'deny'],
    ['bash', `reboot; echo ${'$(( $(a '.repeat(400_000)}`, 'deny'],
  ].map(([language, text, action]) => ({ language, text, action })),
)('repetitive $language text ends in $action', ({ language, text, action }) => {
  expect(judge(language === 'bash' ? text : { kind: 'code', language, code: text }).action).toBe(action);
});
