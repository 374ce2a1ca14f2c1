import { expect, test } from 'vitest';
import { guardIn } from '../helpers/app.ts';
import { Sandbox } from '../helpers/sandbox.ts';

const GRANT = { v: 1, id: 'a', time: '2027-01-01T00:00:00.000Z', action: 'allow', by: 'dev', rule: 'git.discard' };
const grantsIn = (content) => guardIn(new Sandbox().write({ '~/.hol-guard/grants/a.json': content })).stores.grants;

test.each([
  ['is cut off', '{"v":1,"id"', /a\.json is damaged/],
  ['has an action that does not exist', { ...GRANT, action: 'permit' }, /a\.json is damaged/],
  ['has text where a list belongs', { ...GRANT, targets: 'src' }, /a\.json is damaged/],
  ['is from a later format', { ...GRANT, v: 2 }, /a\.json is from a newer hol-guard/],
])('a document that %s is refused by name', (_fault, content, message) => {
  expect(() => grantsIn(content).all()).toThrow(message);
});

test('a document that an editor gave a BOM and CRLF reads like a clean one', () => {
  const saved = `\uFEFF${JSON.stringify(GRANT, null, 2).replaceAll('\n', '\r\n')}`;
  expect(grantsIn(saved).all()).toMatchObject([{ id: 'a', rule: 'git.discard' }]);
});
