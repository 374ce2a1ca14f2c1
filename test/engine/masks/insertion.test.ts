import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asInserted } from '../../../src/engine/masks/insertion.ts';
import { Sandbox } from '../../helpers/sandbox.ts';

/** Each prints the value and a line end. */
const PLACES = [
  ["printf '%s\\n' ", ''],
  ["printf '%s\\n' '", "'"],
  ["printf '%s\\n' \"", '"'],
  [': "it\'s" \\"; printf \'%s\\n\' ', ''],
  ["# it's a comment\nprintf '%s\\n' ", ''],
  ["printf '%s\\n' \"$(printf %s ", ')"'],
  ['printf \'%s\\n\' "$(printf %s "', '")"'],
  ["cat <<'END'\n", '\nEND'],
  ['cat <<END\n', '\nEND'],
  [": <<'END'\nit's\nEND\nprintf '%s\\n' ", ''],
];

test('a value that is put into a command reaches the program as it is', () => {
  const values = fc.string({ unit: fc.constantFrom(...'ab1 @.+()\'"$\\*;&#é'), minLength: 1, maxLength: 8 });
  const cases = fc.sample(fc.tuple(values, fc.constantFrom(...PLACES)), { seed: 1, numRuns: 600 });
  const inserted = cases.flatMap(([value, [before, after]]) => {
    const text = asInserted(value, before, 'bash');
    return text === undefined ? [] : [{ value, command: before + text + after }];
  });
  const script = inserted.map(({ command }) => `${command}\n`).join('');
  const { stdout, stderr } = new Sandbox().run('bash', [], { input: script });

  expect(stderr).toBe('');
  expect(inserted.length).toBeGreaterThan(200);
  expect(stdout.split('\n').slice(0, -1)).toEqual(inserted.map(({ value }) => value));
});
