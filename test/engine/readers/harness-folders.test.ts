import { expect, test } from 'vitest';
import { judge } from '../../helpers/judge.ts';

const writtenBy = (command) => judge(command).effects.find(({ kind }) => kind === 'write').target.path;

test.each([
  ['cp a.json ~/.claude', '/home/dev/.claude/a.json'],
  ['cp a.json ~/.config/opencode', '/home/dev/.config/opencode/a.json'],
  ['cp a.json ~/.claudette', '/home/dev/.claudette'],
  ['touch "$CODEX_HOME/a"', '/home/dev/.codex/a'],
  ['touch "$HERMES_HOME/a"', '/home/dev/.hermes/a'],
  ['touch "$XDG_CONFIG_HOME/a"', '/home/dev/.config/a'],
])('%s writes %s', (command, path) => expect(writtenBy(command)).toBe(path));
