import { appendFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Database } from '../../src/store/search/database.ts';
import { guardIn } from '../helpers/app.ts';
import { connect } from '../helpers/mcp-client.ts';
import { CLI, Sandbox } from '../helpers/sandbox.ts';

const JOURNAL = '~/.hol-guard/journal/2027-01-01.jsonl';
const receipt = (id, summary) => ({
  v: 1,
  type: 'receipt',
  id: `r${id}`,
  time: '2027-01-01T00:00:00.000Z',
  harness: '',
  workspace: '',
  tool: '',
  summary,
  action: 'warn',
});
const linesOf = (records) => records.map((record) => `\n${JSON.stringify(record)}\n`).join('');
const withJournal = (records) => new Sandbox().write({ [JOURNAL]: linesOf(records) });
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

test('a server answers a ping while it works through a backlog, or waits for another that does', async () => {
  const box = withJournal(Array.from({ length: 45_000 }, (_, at) => receipt(at, `call ${at}`)));
  const { client, search } = await connect(box, process.execPath, [CLI, 'mcp', 'serve', '--stdio']);
  const first = search('call 44999');
  expect(await Promise.race([first, client.ping()])).toEqual({});
  expect(await first).toHaveLength(1);

  const other = new Database(box.path('~/.hol-guard/index.db'));
  other.exec('BEGIN IMMEDIATE');
  appendFileSync(box.path(JOURNAL), linesOf([receipt('last', 'latest')]));
  const second = search('latest');
  for (let round = 0; round < 3; round++) expect(await Promise.race([second, client.ping()])).toEqual({});
  other.exec('ROLLBACK');
  expect(await second).toHaveLength(1);
});
