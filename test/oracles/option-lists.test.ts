import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { Invocation } from '../../src/engine/interpreter/invocation.ts';
import { words } from '../../src/engine/word-lists.ts';
import { judge } from '../helpers/judge.ts';

// Our lists of options, against @withfig/autocomplete and against the programs' own --help. An option that a list lacks
// is read both ways, so only a wrong entry can hide something. No command is run but `--help`.

const SPECS = dirname(createRequire(import.meta.url).resolve('@withfig/autocomplete'));
const PROBE = '--zz-probe';
const MAX_VERBS = 2;

const FROM_SPECS = `docker docker-compose podman kubectl helm terraform gh npm npx pnpm yarn cargo pip uv ssh scp rsync psql
  mysql sqlite3 rg fd sudo python node vercel zip`;
/** The arguments with which each program lists its options. All of these are GNU's, or the same everywhere. */
const FROM_HELP = [
  ...words(
    'rm cp mv ln mkdir touch tee cat head tail sort uniq cut sed grep tar chmod chown xargs env timeout wget',
  ).map((program) => [program, '--help']),
  ['curl', '--help all'],
  ...words('add branch checkout clean commit fetch merge push rebase reset restore rm switch tag').map((verb) => [
    `git ${verb}`,
    '-h',
  ]),
];

const EXCEPTIONS = new Set(
  readFileSync('test/oracles/option-exceptions.txt', 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'))
    .flatMap((line) => {
      const [command, options] = line.split(': ');
      return words(options).map((option) => `${command} ${option}`);
    }),
);

/** The lists by which the guard reads an option that follows these words. */
function listsAfter(command) {
  const parsed = vi.spyOn(Invocation.prototype, 'options');
  judge(`${command} ${PROBE}=1`);
  const parses = parsed.mock.results.map(({ value }) => value);
  parsed.mockRestore();
  const { spec } = parses.findLast(({ given }) => given.some(({ name }) => name === PROBE)) ?? { spec: {} };
  return { valued: words(spec.valued ?? ''), flags: words(`${spec.flags ?? ''} ${spec.abbreviates ?? ''}`) };
}

/** `options` says of each option whether it takes the next word. */
function compare(command, options) {
  const { valued, flags } = listsAfter(command);
  const listed = [...options].filter(([name]) => valued.includes(name) || flags.includes(name));
  const wrong = listed
    .filter(([name, takesValue]) => valued.includes(name) !== takesValue && !EXCEPTIONS.has(`${command} ${name}`))
    .map(([name, takesValue]) => `${command} ${name} takes ${takesValue ? 'a' : 'no'} value`);
  return { wrong, checked: listed.length };
}

/** An option whose value is optional, or has to be attached, says nothing either way. */
function optionsOfSpec({ options = [] }) {
  const entries = options.flatMap(({ name, args, requiresSeparator, requiresEquals }) => {
    const [first] = [args ?? []].flat();
    if (first && (first.isOptional || requiresSeparator || requiresEquals)) return [];
    return [name].flat().map((each) => [each, first !== undefined]);
  });
  return new Map(entries);
}

function comparisonsOf(command, spec, depth = 0) {
  const verbs = depth < MAX_VERBS ? (spec.subcommands ?? []) : [];
  return [
    compare(command, optionsOfSpec(spec)),
    ...verbs.flatMap((verb) => comparisonsOf(`${command} ${[verb.name].flat()[0]}`, verb, depth + 1)),
  ];
}

/** Reads lines such as `-t, --target-directory=DIRECTORY  copy all…` and `-o, --output <file> Write to…`. */
function optionsOfHelp(text) {
  const form = String.raw`-[^\s,=]+(?:=\S+| <[^>]+>| \(\S+| [A-Z](?= {2})| [A-Z]{2}[\w-]*| [a-z-]+(?=,))?`;
  const synopsis = new RegExp(`^ {1,7}(${form}(?:, +${form})*)(?: |$)`);
  const entries = text.split('\n').flatMap((line) => {
    const forms = synopsis.exec(line.replaceAll('--[no-]', '--'))?.[1]?.split(/, +/) ?? [];
    const names = forms.map((each) => each.split(/[= ]/)[0]);
    const isOptional = /^ +-[^ ]*(?:, +-[^ ]*)* ?\[/.test(line) || new Set(names).size < names.length;
    const takesValue = forms.some((each) => /[= ]/.test(each));
    return isOptional ? [] : names.map((name) => [name, takesValue]);
  });
  return new Map(entries);
}

function expectRight(comparisons) {
  expect(comparisons.flatMap(({ wrong }) => wrong)).toEqual([]);
  expect(comparisons.reduce((sum, { checked }) => sum + checked, 0)).toBeGreaterThan(2);
}

describe('no entry is wrong in the lists of', () => {
  test.each(words(FROM_SPECS))('%s, by its completion spec', async (program) => {
    const { default: spec } = await import(`${SPECS}/${program}.js`);
    expectRight(comparisonsOf(program, spec));
  });

  test.each(FROM_HELP)('%s, by its %s', (command, helpOption) => {
    const [program, ...args] = words(`${command} ${helpOption}`);
    const { all } = execaSync(program, args, { env: { LC_ALL: 'C' }, all: true, reject: false });
    expectRight([compare(command, optionsOfHelp(all))]);
  });
});
