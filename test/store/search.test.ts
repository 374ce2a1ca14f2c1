import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Database } from '../../src/store/search/database.ts';
import { guardIn } from '../helpers/app.ts';
import { receipt, withJournal } from '../helpers/journals.ts';

const indexOf = (box) => guardIn(box).records();
const summaries = (receipts) => receipts.map(({ summary }) => summary);

test('a search finds just what looking at every receipt would, newest first', async () => {
  const text = (maxLength) => fc.string({ unit: fc.constantFrom(...'bbbccdB %_!"*中😀'), maxLength, size: 'max' });
  const texts = fc.sample(text(40), { seed: 1, numRuns: 1000 });
  const index = indexOf(withJournal(texts.map((summary, at) => receipt(at, summary))));
  const stretch = fc
    .tuple(fc.constantFrom(...texts), fc.nat(20), fc.nat(20))
    .map(([whole, from, length]) => [...whole].slice(from, from + length).join(''));
  const property = fc.asyncProperty(fc.oneof(text(9), stretch), async (query) => {
    const words = query.toLowerCase().split(' ');
    const expected = texts.filter((each) => words.every((word) => each.toLowerCase().includes(word)));
    expect(summaries(await index.receipts({ text: query }, 1000))).toEqual(expected.toReversed());
  });
  await fc.assert(property, { seed: 20270102, numRuns: 400 });
});

test('a repeated line is one receipt, a damaged one is passed over, and a very long one is read', async () => {
  const long = receipt(3, 'x'.repeat(3_000_000));
  const box = withJournal([
    receipt(1, 'one'),
    { v: 1, type: 'receipt', time: '' },
    receipt(1, 'one'),
    long,
    receipt(2, 'two'),
  ]);
  expect(summaries(await indexOf(box).receipts({}, 9))).toEqual(['two', long.summary, 'one']);
});

test('an index of another version is rebuilt', async () => {
  const box = withJournal([receipt(1, 'one')]);
  const old = new Database(box.path('~/.hol-guard/index.db'));
  old.exec('CREATE VIRTUAL TABLE other USING fts5(a); CREATE TABLE receipts (a); PRAGMA user_version = 1');
  old.close();
  expect(summaries(await indexOf(box).receipts({ text: 'one' }, 9))).toEqual(['one']);
});
