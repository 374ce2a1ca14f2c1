import { describe, expect, test } from 'vitest';
import { RULES } from '../../../src/engine/rules/index.ts';
import { judge, UNIX } from '../../helpers/judge.ts';

const RUNS_UNASKED = ['allow', 'warn'];
const repeated = (list) => list.filter((each, at) => list.indexOf(each) < at);

test('no id appears twice', () => {
  expect(repeated(RULES.map(({ id }) => id))).toEqual([]);
});

test('no example appears twice', () => {
  const calls = RULES.flatMap(({ examples, nearMisses }) => [...examples, ...nearMisses]);
  expect(repeated(calls.map((call) => JSON.stringify(call)))).toEqual([]);
});

describe.each(RULES)('$id', ({ id, examples, nearMisses, safer, exampleContext }) => {
  const verdictOn = (call) => judge(call, UNIX, exampleContext);

  test('has examples and near misses', () => {
    expect(examples).not.toHaveLength(0);
    expect(nearMisses).not.toHaveLength(0);
  });

  test.each(examples)('decides %j', (example) => {
    expect(verdictOn(example).rules[0]).toBe(id);
  });

  test.each(nearMisses)('lets %j pass', (example) => {
    const { action, rules } = verdictOn(example);
    expect(rules).not.toContain(id);
    expect(action).toBeOneOf(RUNS_UNASKED);
  });

  test('suggests something that is allowed', () => {
    const { command } = safer;
    expect(verdictOn(command).action).toBeOneOf(RUNS_UNASKED);
  });
});
