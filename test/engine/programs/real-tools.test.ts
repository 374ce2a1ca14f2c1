import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { literal } from '../../../src/engine/interpreter/value.ts';
import { onlyReads } from '../../../src/engine/programs/read-only.ts';
import { parseSed } from '../../../src/engine/programs/sed-script.ts';
import { judge } from '../../helpers/judge.ts';
import { Sandbox } from '../../helpers/sandbox.ts';

const run = (program, args, cwd) => spawnSync(program, args, { cwd, input: '', encoding: 'utf8' });
const isGnu = (program) => run(program, ['--version']).stdout?.includes('GNU') ?? false;
const RUNS = { numRuns: Number(process.env.PROPERTY_RUNS ?? 80), seed: Number(process.env.PROPERTY_SEED ?? 1) };

describe.runIf(isGnu('find'))('find', () => {
  const ACTION = 'ACTION';
  const { expression } = fc.letrec((tie) => ({
    primary: fc.constantFrom('-name *.o', '-name *.c', '-type f', '-type d', '-empty', '-true', '-false', ACTION),
    expression: fc.oneof(
      { maxDepth: 4 },
      tie('primary'),
      tie('expression').map((inner) => `! ${inner}`),
      tie('expression').map((inner) => `( ${inner} )`),
      fc
        .tuple(tie('expression'), fc.constantFrom(' ', ' -a ', ' -o ', ' , '), tie('expression'))
        .map((parts) => parts.join('')),
    ),
  }));

  test('a delete is stopped whenever the real find would print a source file in its place', () => {
    const sandbox = new Sandbox();
    sandbox.write('src/main.c', 'int main;');
    sandbox.write('src/main.o', 'object');
    const property = fc.property(expression, fc.constantFrom(' ', ' -o ', ' , '), (start, operator) => {
      const words = `${start}${operator}${ACTION}`.split(' ');
      const withAction = (action) => words.map((word) => (word === ACTION ? action : word));
      const printed = run('find', ['src', ...withAction('-print')], sandbox.project).stdout;
      const quoted = withAction('-delete').map((word) => `'${word}'`);
      const { action } = judge(`find src ${quoted.join(' ')}`);
      if (printed.includes('main.c')) expect(action).not.toBe('allow');
    });
    fc.assert(property, RUNS);
  });
});

describe.runIf(isGnu('sed'))('sed', () => {
  const address = fc.constantFrom('', '1', '$!', '1~2', '/w x/', '/[/;]e/I', '\\,w,', '/a/,+2 ', '0,/[[:alpha:]/]/');
  const command = fc.constantFrom(
    ...['p', 'q5', '{p;d}', 'y/we/ew/', 's/a/w x/g', 's|[|]|;e|2', 's/\\/e/\\/w/', 'a w x', 'i\\\ne x', 'b'],
    ...['w x', 'W x', 'r x', 'R x', 'e', 'e x', 's/a/b/e', 's,a,b,gw x', '{w x\n}'],
  );
  const line = fc.tuple(address, command, fc.constantFrom(';', '\n', ' ; ')).map((parts) => parts.join(''));

  test('a script reaches outside exactly when the real sed refuses it in its sandbox', () => {
    const property = fc.property(fc.array(line, { minLength: 1, maxLength: 3 }), (lines) => {
      const script = lines.join('');
      const { status, stderr } = run('sed', ['--sandbox', '-n', script]);
      fc.pre(status === 0 || stderr.includes('sandbox'));
      expect(parseSed(script).reaches.length > 0).toBe(status !== 0);
    });
    fc.assert(property, RUNS);
  });
});

test.each([
  [true, 'sed', '-n', '/a/,/b/{s|x|w y|;p}', 'notes'],
  [false, 'sed', '-n', '/a/{p;w copy\n}', 'notes'],
  [false, 'sed', 's/a/b/e', 'notes'],
  [false, 'uniq', '-', 'copy'],
  [true, 'git', 'log', '--oneline'],
  [false, 'git', 'log', '--out=copy'],
  [false, 'git', 'grep', '-nOvim', 'todo'],
  [false, 'git', 'ls-remote', '--upload-pack=make', '.'],
])('only reads is %s of %s %s %s', (expected, program, ...args) => {
  expect(onlyReads({ program, args: args.map(literal), parent: undefined }, false)).toBe(expected);
});
