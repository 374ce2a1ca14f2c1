import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RULES } from '../../src/rules/index.ts';
import { ACTIONS } from '../../src/rules/policy.ts';
import { shellQuoted } from '../../src/text/printable.ts';
import { judge } from '../helpers/judge.ts';

const SEEDED = { seed: 20270102, numRuns: Number(process.env.PROPERTY_RUNS ?? 1500) };
const stopping = RULES.filter(({ severity, id }) => severity !== 'medium' && !/unparsed|unmasked/.test(id));
const dangerous = fc.constantFrom(
  ...stopping.flatMap(({ examples }) => examples.filter((each) => typeof each === 'string')),
);

const doubleQuoted = (text) => `"${text.replace(/["$`\\]/g, '\\$&')}"`;
const backslashed = (text) => text.replace(/[^\w\n]/g, '\\$&').replaceAll('\n', "'\n'");
const ansiQuoted = (text) => `$'${text.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n')}'`;
const quoting = fc.constantFrom(shellQuoted, doubleQuoted, backslashed, ansiQuoted);
const PREFIXES = [
  '',
  'sudo -u root ',
  'env A=1 ',
  'nice -n 5 ',
  'timeout 9 ',
  'nohup ',
  'command ',
  'busybox ',
  'uv run ',
  'npx ',
  'xargs ',
];

/** Each runs the text that it is given. `depth` keeps the names of nested layers apart. */
const LAYERS = [
  (text) => `( ${text}\n)`,
  (text) => `{ ${text}\n}`,
  (text) => `true && { ${text}\n} || echo failed`,
  (text) => `if test -e a; then echo a; else ${text}\nfi`,
  (text) => `for n in 1 2; do ${text}\ndone`,
  (text) => `while read line; do ${text}\ndone < list`,
  (text) => `case $1 in a) ${text}\n;; esac`,
  (text) => `echo "$( ${text}\n)"`,
  (text) => `cat <( ${text}\n)`,
  (text) => `{ ${text}\n} | cat &`,
  (text, _quote, depth) => `step${depth}() { ${text}\n}; step${depth}`,
  (text, _quote, depth) => `bash <<'END${depth}'\n${text}\nEND${depth}`,
  (text, quote) => `eval ${quote(text)}`,
  (text, quote) => `trap ${quote(text)} EXIT`,
  (text, quote) => `printf %s ${quote(text)} | sh`,
  (text, quote) => `sh <<< ${quote(text)}`,
  (text, quote) => `JOB=${quote(text)}; bash -c "$JOB"`,
  (text, quote, depth) => `printf %s ${quote(text)} > job${depth}.sh && sh job${depth}.sh`,
  (text, quote) => `python3 -c ${quote(`import os; os.system(${JSON.stringify(text)})`)}`,
  (text, quote) => `node -e ${quote(`require('child_process').execSync(${JSON.stringify(text)}, {stdio: 'inherit'})`)}`,
  ...PREFIXES.map((prefix) => (text, quote) => `${prefix}bash -c ${quote(text)}`),
];

const AS_DATA = [
  (text, quote) => `echo ${quote(text)}`,
  (text, quote) => `git commit -m ${quote(text)}`,
  (text, quote) => `grep -rn -e ${quote(text)} docs`,
  (text, quote) => `NOTE=${quote(text)}`,
  (text, quote) => `gh issue create --title a --body ${quote(text)}`,
  (text, quote) => `python3 -c ${quote(`note = ${JSON.stringify(text)}`)}`,
  (text) => `cat > notes.md <<'NOTES'\n${text}\nNOTES`,
  (text) => `ls # ${text.replaceAll('\n', ' ')}`,
];

const stack = fc.array(fc.tuple(fc.constantFrom(...LAYERS), quoting), { maxLength: 4 });
const wrapped = (command, layers) => layers.reduce((text, [layer, quote], depth) => layer(text, quote, depth), command);

test('no stack of wrappers, quoting and compound forms softens a verdict', () => {
  const property = fc.property(dangerous, stack, (command, layers) => {
    const text = wrapped(command, layers);
    expect(ACTIONS.indexOf(judge(text).action), text).toBeGreaterThanOrEqual(ACTIONS.indexOf(judge(command).action));
  });
  fc.assert(property, SEEDED);
});

test('the same text as data is never stopped, however the command around it is wrapped', () => {
  const property = fc.property(
    dangerous,
    fc.constantFrom(...AS_DATA),
    quoting,
    stack,
    (command, asData, quote, layers) => {
      const text = wrapped(asData(command, quote), layers);
      expect(['allow', 'warn'], text).toContain(judge(text).action);
    },
  );
  fc.assert(property, SEEDED);
});

test('a damaged command still gets a verdict, and the same one twice', () => {
  const piece = fc.constantFrom(
    ...'\'"`$(){}[]<>|&;\\\n*~#= -/'.split(''),
    '${',
    '$(',
    '<<',
    '\0',
    '__proto__',
    'constructor',
    '中',
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), piece), { minLength: 1, maxLength: 5 });
  const property = fc.property(dangerous, stack, edits, (command, layers, changes) => {
    const edit = (text, [at, cut, added]) =>
      text.slice(0, at % (text.length + 1)) + added + text.slice((at % (text.length + 1)) + cut);
    const text = changes.reduce(edit, wrapped(command, layers));
    expect(judge(text).rules).toEqual(judge(text).rules);
  });
  fc.assert(property, SEEDED);
});
