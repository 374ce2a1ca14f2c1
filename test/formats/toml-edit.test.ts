import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseToml } from '../../src/formats/toml.ts';
import { withoutMarkedTables, withTomlChange } from '../../src/formats/toml-edit.ts';
import { HARNESSES } from '../../src/harnesses/index.ts';

const SEEDED = { seed: 20270102, numRuns: 300 };
const KEYS = ['a', 'b', 'c'];

/** Values as people write them. Several hold text that looks like a header, a key or a comment. */
const writtenValue = fc.constantFrom(
  '1',
  '"x # y"',
  `'中😀'`,
  '[\n  "x",\n  ["y"],\n]',
  '"""\n[rules]\na = 1\n"""',
  '"""\n[[hooks.Stop]] # hol-guard\nhooks = []\n"""',
  '{ a = 1 }',
);
const above = fc.constantFrom('', '\n', '# note\n', '  ');
const beside = fc.constantFrom('', ` # it's "kept"`);
const keyLine = fc.record({ above, key: fc.constantFrom(...KEYS), value: writtenValue, beside });
const section = fc
  .uniqueArray(keyLine, { selector: ({ key }) => key })
  .map((lines) => lines.map((line) => `${line.above}${line.key} = ${line.value}${line.beside}\n`).join(''));
const table = fc.record({ above, name: fc.constantFrom('rules', 'other'), beside, section });

const documents = fc
  .record({
    bom: fc.constantFrom('', '\uFEFF'),
    top: section,
    tables: fc.uniqueArray(table, { selector: ({ name }) => name }),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    endsLine: fc.boolean(),
  })
  .map(({ bom, top, tables, lineEnd, endsLine }) => {
    const text = top + tables.map((each) => `${each.above}[${each.name}]${each.beside}\n${each.section}`).join('');
    return bom + (endsLine ? text : text.trimEnd()).replaceAll('\n', lineEnd);
  });
const newText = fc.string({ unit: fc.constantFrom('a', '"', '\\', '\n', '\x7f', '中', ']') });
const changes = fc.record({
  table: fc.constantFrom(undefined, 'rules'),
  key: fc.constantFrom(...KEYS),
  value: fc.oneof(fc.constant(undefined), newText, fc.array(newText)),
});

const meaningOf = (text) => structuredClone(parseToml(text, 'file'));
const commentsIn = (text) => text.match(/# note|# it's "kept"/g) ?? [];

function expectSameForm(edited, text) {
  expect(edited.startsWith('\uFEFF')).toBe(text.startsWith('\uFEFF'));
  expect(edited).not.toMatch(text.includes('\r\n') ? /(?<!\r)\n/ : /\r/);
}

test('a change alters that one key, as another parser reads it, and keeps comments, order, line ends and BOM', () => {
  const property = fc.property(documents, changes, (text, change) => {
    const expected = meaningOf(text);
    if (change.table && change.value !== undefined) expected[change.table] ??= {};
    const holder = change.table ? (expected[change.table] ?? {}) : expected;
    if (change.value === undefined) delete holder[change.key];
    else holder[change.key] = change.value;

    const edited = withTomlChange(text, change);
    const meaning = meaningOf(edited);
    expect(meaning).toEqual(expected);
    const order = (settings) =>
      Object.keys((change.table ? settings[change.table] : settings) ?? {}).filter((key) => KEYS.includes(key));
    expect(order(meaning)).toEqual(order(expected));
    expectSameForm(edited, text);
    // A removed key takes the comment beside it along.
    const kept = (each) => commentsIn(each).filter((comment) => change.value !== undefined || comment === '# note');
    expect(kept(edited)).toEqual(kept(text));
  });
  fc.assert(property, SEEDED);
});

test("Codex's config gains the guard once, and loses nothing else with it", () => {
  const { withGuard, withoutGuard } = HARNESSES.codex;
  const hook = { command: '/a b/bin/hol-guard', args: ['hook', '--harness', 'codex'], guardHome: '/a b' };
  const property = fc.property(documents, (text) => {
    const guarded = withGuard(text, '/p', hook);
    expect(meaningOf(guarded)).toEqual({
      ...meaningOf(text),
      hooks: expect.objectContaining({ PreToolUse: [expect.anything()] }),
    });
    expectSameForm(guarded, text);
    expect(withGuard(guarded, '/p', hook)).toBe(guarded);
    const lacksLastLineEnd = /[^\n\uFEFF]$/.test(text);
    const restored = withoutGuard(guarded, '/p');
    expect(lacksLastLineEnd ? restored.trimEnd() : restored).toBe(text);
  });
  fc.assert(property, { ...SEEDED, numRuns: 100 });
});

test('a key is found in any spelling of it and its table', () => {
  const text = '[Rules]\ngit.force-push = "ask" # why\n';
  expect(withTomlChange(text, { table: 'rules', key: 'git.force-push', value: 'deny' })).toBe(
    '[Rules]\n"git.force-push" = "deny" # why\n',
  );
});

test('what someone added to a marked table stays when the table goes', () => {
  const text = 'a = 1\n\n[t] # ours\n# note\nown = [\n  1,\n]\nadded = 2\n[u] # theirs\nown = 3\n';
  expect(withoutMarkedTables(text, { mark: '# ours', keys: ['own'] })).toBe(
    'a = 1\n# note\nadded = 2\n[u] # theirs\nown = 3\n',
  );
});
