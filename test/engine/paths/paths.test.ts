import { posix, win32 } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesWildcard } from '../../../src/engine/paths/glob.ts';
import { describeMachine } from '../../../src/engine/paths/machine.ts';
import { placeOf } from '../../../src/engine/paths/places.ts';
import { canonical, resolvePath } from '../../../src/engine/paths/resolve.ts';

const SEEDED = { seed: 20270102, numRuns: 2000 };
const names = fc.array(fc.constantFrom('a', 'B', 'c d', '.', '..', '', '.x', '中'), { maxLength: 8 });

test("a Unix path resolves as Node's own resolver has it", () => {
  const property = fc.property(names, (parts) => {
    expect(resolvePath(parts.join('/'), { platform: 'posix', folder: '/x/y' })).toBe(
      posix.resolve('/x/y', parts.join('/')),
    );
  });
  fc.assert(property, SEEDED);
});

test("a Windows path resolves as Node's own resolver has it", () => {
  const property = fc.property(
    fc.constantFrom('.\\', 'D:\\', 'C:/', '\\a\\'),
    names,
    fc.constantFrom('/', '\\'),
    (start, parts, slash) => {
      const text = start + parts.join(slash);
      expect(resolvePath(text, { platform: 'windows', folder: 'C:/x/y', native: true })).toBe(
        win32.resolve('C:\\x\\y', text).replaceAll('\\', '/'),
      );
    },
  );
  fc.assert(property, SEEDED);
});

test('wildcards match as the same regular expression would', () => {
  const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((parts) => parts.join(''));
  const property = fc.property(
    textOf('a', 'b', '*', '?', '[ab]', '[^a]', '[a-c]'),
    textOf('a', 'b', 'c'),
    (pattern, text) => {
      expect(matchesWildcard(pattern, text)).toBe(
        new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`).test(text),
      );
    },
  );
  fc.assert(property, SEEDED);
});

test('`..` after a link leads from where the link goes, and a loop of links ends', () => {
  const links = { '/a/link': '/etc/ssh', '/a/loop': 'loop' };
  const resolve = (text) =>
    resolvePath(text, { platform: 'posix', folder: '/a' }, { readLink: (path) => links[path], followLast: true });
  expect(resolve('link/../hosts')).toBe('/etc/hosts');
  expect(resolve('loop')).toBe('/a/loop');
});

test.each([
  ['/opt/app', '/home/dev', '/opt/app/a', 'workspace'],
  ['/tmp/app', '/home/dev', '/tmp/app/a', 'workspace'],
  ['/home/dev', '/home/dev', '/home/dev/a', 'elsewhere'],
  ['/', '/home/dev', '/etc/a', 'system'],
  ['/etc', '/home/dev', '/etc/a', 'system'],
  ['/tmp/h/app', '/tmp/h', '/tmp/h/.zshrc', 'start-up'],
  ['/tmp/h/app', '/tmp/h', '/tmp/h/notes', 'elsewhere'],
  ['/home/dev/.codex/worktrees/1/app', '/home/dev', '/home/dev/.codex/worktrees/1/app/a', 'workspace'],
  ['/home/dev/.ssh', '/home/dev', '/home/dev/.ssh/config', 'start-up'],
  ['/Users/dev/app', '/Users/dev', '/users/DEV/APP/a', 'workspace'],
  ['/Users/dev/app', '/Users/dev', '/private/var/folders/ab/cd/T/a', 'temp'],
  ['/home/dev/app', '/home/dev', '/home/dev/APP/a', 'elsewhere'],
  ['/home/dev/app', '/home/dev', '/mnt/c/Windows/a', 'system'],
])('working in %s with home %s, %s is %s', (workspace, home, path, place) => {
  expect(placeOf({ path: canonical(path), glob: false }, describeMachine({ workspace, home }))).toBe(place);
});
