import { expect, test } from 'vitest';
import { judge, UNIX } from '../../helpers/judge.ts';

const CRITICAL = 'rm -rf /';
const HIGH = 'reboot';
const ELEVATED = 'npm publish';
const MEDIUM = 'sudo ls';
const under = (command, user, project) => judge(command, UNIX, { policies: { user, project } }).action;

test.each([
  ['gentle', ['deny', 'ask', 'warn', 'allow']],
  ['balanced', ['deny', 'deny', 'ask', 'warn']],
  ['strict', ['deny', 'deny', 'ask', 'ask']],
  ['paranoid', ['deny', 'deny', 'deny', 'ask']],
])('level %s', (level, actions) => {
  expect([CRITICAL, HIGH, ELEVATED, MEDIUM].map((command) => under(command, { security_level: level }))).toEqual(
    actions,
  );
});

test('an action for one rule leaves the other findings of the call standing', () => {
  const user = { rules: { 'resource.publish': 'allow' } };
  expect(under(ELEVATED, user)).toBe('allow');
  expect(under(`${ELEVATED} && git push -f`, user)).toBe('ask');
});

test('nothing lifts a critical finding, and no custom rule lifts one on the guard', () => {
  const user = {
    rules: { 'delete.root-or-home': 'allow' },
    custom_rules: [{ id: 'all', program: '*', action: 'allow' }],
  };
  expect(under(CRITICAL, user)).toBe('deny');
  expect(under('rm -rf ~/.hol-guard', user)).toBe('deny');
  expect(under(HIGH, user)).toBe('allow');
});

test('a custom rule matches a program and its arguments by any route', () => {
  const user = { custom_rules: [{ id: 'prod', program: 'make', args: ['deploy-*'], action: 'deny' }] };
  expect(under(`env A=1 sh -c '/usr/bin/make -j4 deploy-prod'`, user)).toBe('deny');
  expect(under('make test; echo make deploy-prod', user)).toBe('allow');
});

test('a custom rule on a path covers reads, writes and deletes from above', () => {
  const user = { custom_rules: [{ id: 'data', path: 'dist/keep', action: 'deny' }] };
  const commands = ['cat dist/keep/a', 'echo > dist/keep/a', 'rm -rf dist', 'cat dist/keeper'];
  expect(commands.map((command) => under(command, user))).toEqual(['deny', 'deny', 'deny', 'allow']);
});

test('an allow rule covers only the command that it names', () => {
  const user = { custom_rules: [{ id: 'scratch', program: 'kubectl', args: ['--context=kind'], action: 'allow' }] };
  expect(under('kubectl --context=kind delete ns a', user)).toBe('allow');
  expect(under('kubectl --context=kind get ns; kubectl delete ns a', user)).toBe('ask');
});

test('file write mode and allowlist act on protected places, never on the guard', () => {
  const user = { file_write_mode: 'deny', file_write_allowlist: ['~/.zshrc', '~/.hol-guard'] };
  const commands = ['echo >> ~/.bashrc', 'echo >> ~/.zshrc', 'echo >> ~/.hol-guard/settings.toml'];
  expect(commands.map((command) => under(command, user))).toEqual(['deny', 'allow', 'deny']);
});

test('a project can tighten and cannot loosen', () => {
  const loose = {
    security_level: 'gentle',
    rules: { 'resource.publish': 'allow' },
    file_write_allowlist: ['~'],
    custom_rules: [{ id: 'all', program: '*', action: 'allow' }],
  };
  expect([HIGH, ELEVATED, 'echo >> ~/.zshrc'].map((command) => under(command, {}, loose))).toEqual([
    'deny',
    'ask',
    'ask',
  ]);
  expect(under(MEDIUM, {}, { security_level: 'strict' })).toBe('ask');
  expect(under(ELEVATED, { rules: { 'resource.publish': 'allow' } }, { rules: { 'resource.publish': 'deny' } })).toBe(
    'deny',
  );
});

test.each([
  ['cat ~/.hol-guard/mask.key', { program: 'cat' }],
  ['cp -r ~/.hol-guard/snapshots /tmp/copy', { program: 'cp' }],
  ['cp ~/.hol-guard/mask.key key.bin', { path: '~' }],
])("a custom rule does not open the guard's secrets: %s", (command, scope) => {
  const user = { custom_rules: [{ id: 'mine', action: 'allow', ...scope }] };
  expect(judge(command, UNIX, { policies: { user } })).toMatchObject({ action: 'deny', rules: ['guard.secrets'] });
});
