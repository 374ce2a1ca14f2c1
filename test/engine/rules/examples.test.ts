import { describe, expect, test } from 'vitest';
import { EXAMPLE_MASK } from '../../../src/engine/rules/families/secrets.ts';
import { RULES } from '../../../src/engine/rules/index.ts';
import { judge, UNIX } from '../../helpers/judge.ts';

const nameOf = (example) => JSON.stringify(example);

test('no id or example appears twice', () => {
  const repeated = (list) => list.filter((each, at) => list.indexOf(each) < at);
  expect(repeated(RULES.map(({ id }) => id))).toEqual([]);
  expect(repeated(RULES.flatMap(({ examples, nearMisses }) => [...examples, ...nearMisses]).map(nameOf))).toEqual([]);
});

describe.each(RULES.map((rule) => [rule.id, rule]))('%s', (id, { examples, nearMisses, safer }) => {
  const facts = {
    masksOutput: !id.endsWith('-unmasked'),
    strayMask: (text) => (text.includes(EXAMPLE_MASK) ? EXAMPLE_MASK : undefined),
  };

  test('has examples and near misses', () => expect(Math.min(examples.length, nearMisses.length)).toBeGreaterThan(0));
  test.each(examples.map((example) => [nameOf(example), example]))('decides %s', (_name, example) => {
    expect(judge(example, UNIX, facts).rules[0]).toBe(id);
  });
  test.each(nearMisses.map((example) => [nameOf(example), example]))('lets %s pass', (_name, example) => {
    const { action, rules } = judge(example, UNIX, facts);
    expect(rules).not.toContain(id);
    expect(['allow', 'warn']).toContain(action);
  });
  test('suggests something that is allowed', () =>
    expect(['allow', 'warn']).toContain(judge(safer[1], UNIX, facts).action));
});
