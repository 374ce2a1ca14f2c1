import { expect, test, vi } from 'vitest';
import { RULES } from '../../../src/engine/rules/index.ts';
import { judge, UNIX } from '../../helpers/judge.ts';

const rulesById = new Map(RULES.map((rule) => [rule.id, rule]));

test('a rule yields only to rules that exist, and never back to itself', () => {
  const follow = (id, trail) => {
    expect([...rulesById.keys()], `after ${trail.join(', ')}`).toContain(id);
    expect(trail).not.toContain(id);
    for (const next of rulesById.get(id).yieldsTo ?? []) follow(next, [...trail, id]);
  };
  for (const id of rulesById.keys()) follow(id, []);
});

test.each([
  { command: 'rm -rf /etc', rule: 'delete.root-or-home' },
  { command: 'rm -rf /etc/sudoers.d', rule: 'delete.system-tree' },
  { command: 'rm /etc/sudoers', rule: 'system.accounts' },
  { command: 'rm -rf ~/.config', rule: 'delete.project-or-personal' },
  { command: 'rm -rf ~/.ssh/"$NAME"', rule: 'write.start-up' },
  { command: 'rm -rf ../"$NAME"x/cache', rule: 'delete.unknown-target' },
  { command: 'rm -rf .git/refs', rule: 'delete.irreplaceable-file' },
  { command: `echo '{"disableAllHooks":true}' > ~/.claude/settings.json`, rule: 'guard.change' },
])('of the rules that match $command, only $rule has a finding', ({ command, rule }) => {
  expect(judge(command).rules).toEqual([rule]);
});

test('git is asked once about a delete, and not at all by a rule that yields', () => {
  const unsavedWork = vi.fn(() => ['data.db/notes.txt']);
  const host = { unsavedWork, kindOf: () => 'folder', readLink: () => undefined, readText: () => undefined };

  expect(judge('rm -rf .git', UNIX, { host }).rules).toEqual(['delete.project-or-personal']);
  expect(unsavedWork).not.toHaveBeenCalled();
  expect(judge('rm -rf data.db', UNIX, { host }).rules).toEqual(['delete.unsaved-work']);
  expect(unsavedWork).toHaveBeenCalledOnce();
});
