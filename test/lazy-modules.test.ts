import { createRequire } from 'node:module';
import { compileFunction, runInThisContext } from 'node:vm';
import { expect, test } from 'vitest';
import { bundlesForOneCall } from '../scripts/bundles.mjs';
import { HOOK_PARTS } from '../scripts/hook-parts.mjs';
import { withLazyModules } from '../scripts/lazy-modules.mjs';
import { casesIn } from './helpers/cases.ts';
import { judge } from './helpers/judge.ts';

/** Rewrites and runs a bundle of these files. They call `note` to show what has run, and `rare.ts` goes in a part. */
function run(files) {
  const bundle = Object.entries(files).map(([file, code]) => `// ${file}\n${code}\n`);
  const partOf = (file) => (file === 'rare.ts' ? 'rare' : undefined);
  const { main, parts } = withLazyModules(bundle.join(''), {
    files: Object.keys(files),
    entryPoint: 'main.ts',
    partOf,
  });
  const notes = [];
  const note = (text) => {
    notes.push(text);
    return text;
  };
  const load = (code) => {
    const module = {};
    const loadPart = (name) => load(parts[note(name)]);
    compileFunction(`'use strict';${code}`, ['module', 'note', 'loadPart'])(module, note, loadPart);
    return module.exports;
  };
  return { exported: load(main), notes };
}

test('a constant is built at its first use, and once', () => {
  const { exported, notes } = run({
    'a.ts': 'var USED = [note("used")]; var UNUSED = [note("unused")]; function own() { return USED; }',
    'main.ts': 'module.exports = () => own() === USED;',
  });
  expect(notes).toEqual([]);
  expect(exported()).toBe(true);
  expect(notes).toEqual(['used']);
});

test('a part is loaded at its first use, and shares the values of the rest', () => {
  const { exported, notes } = run({
    'a.ts': 'var SHARED = {};',
    'rare.ts': 'function shared() { return SHARED; }',
    'main.ts': 'module.exports = () => shared() === SHARED && shared() === SHARED;',
  });
  expect(notes).toEqual([]);
  expect(exported()).toBe(true);
  expect(notes).toEqual(['rare']);
});

test('a library runs whole and in order, and its variables stay live', () => {
  const { exported, notes } = run({
    'node_modules/counter/a.js': 'var count = 0; note("a"); function add() { [count] = [count + 1]; }',
    'node_modules/counter/b.js': 'var unused = note("b");',
    'main.ts': 'module.exports = () => [count, add(), count];',
  });
  expect(notes).toEqual([]);
  expect(exported()).toEqual([0, undefined, 1]);
  expect(notes).toEqual(['a', 'b']);
});

test.each([
  ['({ size })', { size: 2 }],
  ['({ size: 1 }).size', 1],
  ['({ [size]: 1 })', { 2: 1 }],
  ['[0, 0, 7][size]', 7],
  ['(({ given = size }) => given)({})', 2],
  ['(() => { size: for (;;) break size; return size; })()', 2],
  ['new Box().size', 2],
  ['new (class extends Box {})() instanceof Box', true],
  ['receiver()', undefined],
  ['(grow(), list)', [1]],
])('%s keeps its meaning', (expression, value) => {
  const { exported } = run({
    'a.ts': `var size = 1 + 1;
      var Box = class { size = size; };
      function receiver() { return this; }
      var list = [];
      function grow() { list = [...list, 1]; }`,
    'main.ts': `module.exports = ${expression};`,
  });
  expect(exported).toEqual(value);
});

test('a constant whose building failed is built afresh', () => {
  const { exported } = run({
    'a.ts':
      'var tries = 0; function build() { if (++tries === 1) throw new Error("first"); return tries; } var VALUE = build();',
    'main.ts': 'module.exports = () => VALUE;',
  });
  expect(exported).toThrow('first');
  expect([exported(), exported()]).toEqual([2, 2]);
});

test('a library that is there only for its side effects runs at once, and such a file of ours fails the build', () => {
  expect(run({ 'node_modules/shim/a.js': 'note("shim");', 'main.ts': 'note("main");' }).notes).toEqual([
    'shim',
    'main',
  ]);
  expect(() => run({ 'a.ts': 'note("a");', 'main.ts': '' })).toThrow('a.ts has a statement at its top level');
});

test('the engine, bundled as the hook is, judges as its source does', async () => {
  const bundles = await bundlesForOneCall('judge', 'test/helpers/judge.ts', HOOK_PARTS);
  const load = (name) => {
    const module = {};
    runInThisContext(bundles[name].code)(module, createRequire(import.meta.url), load);
    return module.exports;
  };
  const bundled = load('judge');
  const outcomeOf = ({ action, rules, effects }) => JSON.stringify({ action, rules, effects });
  const dialects = {
    'bash-files.txt': 'bash',
    'bash-programs.txt': 'bash',
    'powershell.txt': 'powershell',
    'cmd.txt': 'cmd',
  };
  for (const [file, dialect] of Object.entries(dialects)) {
    for (const { command } of casesIn(file)) {
      const call = { kind: 'shell', dialect, command };
      expect(outcomeOf(bundled.judge(call)), command).toBe(outcomeOf(judge(call)));
    }
  }
});
