import { readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { placeAtomically, writeAtomically } from '../../src/system/atomic-write.ts';
import { Sandbox } from '../helpers/sandbox.ts';

test('two writers in one process each have a draft of their own', () => {
  const box = new Sandbox();
  placeAtomically(box.path('a'), (draft) => {
    writeFileSync(draft, 'outer');
    writeAtomically(box.path('a'), 'inner');
  });
  expect(box.read('a')).toBe('outer');
  expect(readdirSync(box.project)).toEqual(['a']);
});

test('a writer that fails leaves the old file, and no draft', () => {
  const box = new Sandbox().write({ a: 'old' });
  const halfWay = (draft) => {
    writeFileSync(draft, 'ne');
    throw new Error('the disk is full');
  };
  expect(() => placeAtomically(box.path('a'), halfWay)).toThrow('the disk is full');
  expect(box.read('a')).toBe('old');
  expect(readdirSync(box.project)).toEqual(['a']);
});

test('a file with the longest name that there can be is written', () => {
  const box = new Sandbox();
  const name = '图'.repeat(85);
  writeAtomically(box.path(name), 'text');
  expect(box.read(name)).toBe('text');
});
