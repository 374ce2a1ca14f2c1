import { expect, test } from 'vitest';
import { githubToken, randomText } from '../helpers/fake-keys.ts';
import { password, privateKey, SELF_EVIDENT } from '../helpers/generated-secrets.ts';
import { Sandbox } from '../helpers/sandbox.ts';
import { VENDOR_FORMATS, vendorKey } from '../helpers/vendor-keys.ts';
import { bash, runClaude } from './claude.ts';

const standalone = [
  ...VENDOR_FORMATS.map((format) => vendorKey(format, 1)),
  ...Object.values(SELF_EVIDENT).map((make) => make(1)),
];
const inFields = {
  'password = ': password(1),
  'client_secret: ': randomText(30, 2),
  'Authorization: Bearer ': randomText(30, 3),
  'aws_secret_access_key=': randomText(40, 4),
};
const PLANTED = [...standalone, ...Object.values(inFields), ...privateKey(30).body];
const FILE = [
  'port = 80',
  ...Object.entries(inFields).map((pair) => pair.join('')),
  ...standalone,
  ...privateKey(30).lines,
  '',
].join('\n');
const leakedIn = (text) => PLANTED.filter((value) => text.includes(value));

function guarded() {
  // At this level private addresses are masked too.
  const box = new Sandbox().write({ 'app.conf': FILE, '~/.hol-guard/settings.toml': 'security_level = "strict"' });
  expect(box.cli('install', 'claude-code').status).toBe(0);
  return box;
}

const readingSteps = (box) => [
  ['Read', { file_path: box.path('app.conf') }],
  bash('cat app.conf'),
  bash('cat app.conf; exit 3'),
];

test('without the guard, every planted value reaches the model', async () => {
  const box = new Sandbox().write({ 'app.conf': FILE });
  expect(leakedIn((await runClaude(box, readingSteps(box))).requests)).toEqual(PLANTED);
});

test('with it, none does, from a file or a passing or failing command, and edits keep the real values', async () => {
  const box = guarded();
  const file_path = box.path('app.conf');
  const passwordLine = (results) => /password = .*/.exec(results[1])[0];
  const { requests, results } = await runClaude(box, [
    ...readingSteps(box),
    (seen) => ['Edit', { file_path, old_string: passwordLine(seen), new_string: `# Ours\n${passwordLine(seen)}` }],
    bash('cat app.conf'),
    (seen) => ['Write', { file_path, content: `${seen[4].replace('port = 80', 'port = 81')}\n` }],
    (seen) => ['Write', { file_path: box.path('copy.conf'), content: seen[4] }],
    bash('echo "# Later" >> app.conf'),
    bash('true'),
  ]);

  expect(results[2]).toMatch(/^Exit code 3\nport = 80\npassword = \[REDACTED:password:/);
  expect(results[6]).toContain('secret.mask-written');
  expect(box.read('app.conf')).toBe(`${FILE.replace('port = 80\n', 'port = 81\n# Ours\n')}# Later\n`);
  expect(leakedIn(requests)).toEqual([]);
  expect(leakedIn(box.stored())).toEqual([]);
});

test('a file named with @ is masked as well', async () => {
  const { requests } = await runClaude(guarded(), [], { prompt: 'Summarise @app.conf' });
  expect(requests).toContain('[REDACTED:password:');
  expect(leakedIn(requests)).toEqual([]);
});

test("the model's own text is masked on the screen", async () => {
  const { stdout } = await runClaude(guarded(), [], { finalText: `Use ${githubToken()} now.` });
  expect(stdout).toMatch(/^Use \[REDACTED:github-token:\w+\] now\./);
});

test('if the guard breaks while a command runs, its failure is withheld and keeps its exit code', async () => {
  const box = guarded();
  const waitForBreak = 'touch started; until [ -e broken ]; do sleep 0.1; done';
  const running = runClaude(box, [bash(`${waitForBreak}; cat app.conf; exit 3`)]);
  await expect.poll(() => box.read('started'), { timeout: 60_000 }).toBe('');
  box.write({ '~/.hol-guard/bin/hol-guard': '#!/bin/sh\nexit 1\n' }).write({ broken: '' });
  const { requests, results } = await running;
  expect(results[0]).toMatch(/^Exit code 3\n.*withheld/);
  expect(leakedIn(requests)).toEqual([]);
});

test('guidance reaches the model only on a hit', async () => {
  const sentFor = async (prompt) => {
    const { requests } = await runClaude(guarded(), [], { prompt });
    // The sandbox's own path holds the guard's name.
    return requests.replaceAll('hol-guard-test', '');
  };
  expect(await sentFor('What data do you collect?')).toContain('hol-guard');
  expect(await sentFor('Add a password field.')).not.toContain('hol-guard');
});
