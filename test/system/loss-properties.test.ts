import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildRepository, repositoryPlans } from '../helpers/random-repository.ts';
import { Sandbox } from '../helpers/sandbox.ts';

test('no repository makes the guard ask about a command that only reads', () => {
  const passes = (plan) => {
    expect(buildRepository(new Sandbox(), plan).judge('git status')).toMatchObject({ action: 'allow' });
  };
  fc.assert(fc.property(repositoryPlans, passes), { seed: 20270104, numRuns: Number(process.env.PROPERTY_RUNS ?? 5) });
});
