import { expect, test } from 'vitest';
import { PROGRAM_TABLES } from '../../src/engine/programs/tables.ts';
import { words } from '../../src/engine/word-lists.ts';

test('no program is in two entries, where the first would hide the other', () => {
  const names = PROGRAM_TABLES.flatMap((table) => Object.keys(table()).flatMap(words));
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
