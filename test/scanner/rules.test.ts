import { expect, test } from 'vitest';
import { SCAN_RULES } from '../../src/scanner/rules.ts';

const checks = Object.values(import.meta.glob('../../src/scanner/checks/*.ts', { eager: true }));
const defined = checks.flatMap(Object.entries).filter(([, value]) => value.remedy !== undefined);

test('the list holds each rule that a check defines once, under the name of its constant', () => {
  expect(SCAN_RULES.map(({ id }) => id).sort()).toEqual(defined.map(([name]) => name).sort());
  for (const [name, rule] of defined) expect(rule.id).toBe(name);
});
