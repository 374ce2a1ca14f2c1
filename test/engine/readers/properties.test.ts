import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../../src/engine/redact/redactor.ts';
import { RULES } from '../../../src/engine/rules/index.ts';
import { shellQuoted } from '../../../src/formats/shell-words.ts';
import { ACTIONS } from '../../../src/model/decision.ts';
import { casesIn } from '../../helpers/cases.ts';
import { githubToken } from '../../helpers/fake-keys.ts';
import { judge, WINDOWS } from '../../helpers/judge.ts';
import { SAMPLES, SECRET_SAMPLES } from '../../helpers/samples.ts';

// test/limits and the fuzz run go through more inputs.
const SEEDED = { seed: 20270102, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) };
const stopping = RULES.filter(({ severity, id }) => severity !== 'medium' && !/unparsed|mask/.test(id));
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

const piece = fc.constantFrom(
  ...'\'"`$(){}[]<>|&;\\\n*~#= -/%^@!.,:'.split(''),
  '${',
  '$(',
  '<<',
  '\0',
  '__proto__',
  'constructor',
  '中',
);
const smallEdit = fc.tuple(fc.nat(), fc.nat(3), piece);
const randomText = fc.string({
  unit: fc.oneof(piece, fc.string({ unit: 'binary', maxLength: 2 }), fc.string({ maxLength: 3 })),
  size: 'medium',
});
/** A few small changes, or random text in the place of the whole sample. */
const edits = fc.oneof(
  { weight: 3, arbitrary: fc.array(smallEdit, { minLength: 1, maxLength: 5 }) },
  { weight: 1, arbitrary: randomText.map((text) => [[0, Number.POSITIVE_INFINITY, text]]) },
);

function edited(text, [position, cut, added]) {
  const at = position % (text.length + 1);
  return text.slice(0, at) + added + text.slice(at + cut);
}

test('a damaged command gets the same verdict twice', () => {
  const property = fc.property(dangerous, stack, edits, (command, layers, changes) => {
    const text = changes.reduce(edited, wrapped(command, layers));
    expect(judge(text).rules).toEqual(judge(text).rules);
  });
  fc.assert(property, SEEDED);
});

/** Each deletes a system folder. Whatever comes after it, the reader has to get that far and keep what it found. */
const DENIED_FIRST_LINE = {
  powershell: 'Remove-Item C:\\Windows -Recurse;',
  cmd: 'rd /s C:\\Windows',
  python: 'shutil.rmtree("/usr");',
  javascript: 'fs.rmSync("/usr", { recursive: true });',
  ruby: 'FileUtils.rm_rf("/usr");',
  perl: 'system("rm -rf /usr");',
  php: 'system("rm -rf /usr");',
  awk: 'BEGIN { system("rm -rf /usr") };',
  lua: 'os.execute("rm -rf /usr");',
};

test.each(['powershell', 'cmd'])('a damaged %s command never hides the line before it', (dialect) => {
  const commands = fc.constantFrom(...casesIn(`${dialect}.txt`).map(({ command }) => command));
  const property = fc.property(commands, edits, (sample, changes) => {
    const command = `${DENIED_FIRST_LINE[dialect]}\n${changes.reduce(edited, sample)}`;
    expect(judge({ kind: 'shell', dialect, command }).rules, command).toContain('delete.root-or-home');
  });
  fc.assert(property, SEEDED);
});

/** How each shell starts each other one on a text, quoting as it needs. */
const STARTS = {
  bash: {
    bash: (text) => `bash -c ${shellQuoted(text)}`,
    powershell: (text) => `pwsh -NoProfile -Command ${shellQuoted(text)}`,
    cmd: (text) => `printf %s ${shellQuoted(text)} | cmd`,
  },
  powershell: {
    bash: (text) => `wsl -e bash -c '${text.replaceAll("'", "''")}'`,
    powershell: (text) => `powershell -Command "${text.replace(/["$`]/g, '`$&')}"`,
    cmd: (text) => `cmd /c '${text.replaceAll("'", "''")}'`,
  },
  cmd: {
    bash: (text) => `bash -c ${forCmd(text)}`,
    powershell: (text) => `powershell -c ${forCmd(text)}`,
    cmd: (text) => `cmd /c ${text.replace(/["^&|<>()]/g, '^$&')}`,
  },
};

/** A command for the first shell, which runs `innermost` in the last. */
function nested([outer, ...inner], innermost) {
  return inner.length === 0 ? innermost : STARTS[outer][inner[0]](nested(inner, innermost));
}

function forCmd(text) {
  const argument = `"${text.replace(/(\\*)"/g, '$1$1\\"').replace(/\\+$/, '$&$&')}"`;
  return argument.replace(/["^&|<>()]/g, '^$&');
}

test('shells nested six deep, in any order, pass a command through unchanged', () => {
  const deleting = { bash: 'rm -rf /c/Windows', powershell: 'ri C:/Windows -r', cmd: 'rd /s C:\\Windows' };
  const dialects = fc.array(fc.constantFrom('bash', 'powershell', 'cmd'), { minLength: 2, maxLength: 7 });
  const property = fc.property(dialects, (shells) => {
    const actionOn = (innermost) =>
      judge({ kind: 'shell', dialect: shells[0], command: nested(shells, innermost) }, WINDOWS).action;
    const command = deleting[shells.at(-1)];
    expect(actionOn(command)).toBe('deny');
    expect(actionOn(`echo ${command}`)).toBe('allow');
  });
  fc.assert(property, SEEDED);
});

const { patch, diff, path, ...CODE_SAMPLES } = SAMPLES;
const damaged = (sample) => edits.map((changes) => changes.reduce(edited, sample));

test.each(Object.entries(CODE_SAMPLES))('damaged %s code never hides the line before it', (language, sample) => {
  const property = fc.property(damaged(sample), (text) => {
    const code = `${DENIED_FIRST_LINE[language]}\n${text}`;
    expect(judge({ kind: 'code', language, code }).rules).toContain('delete.root-or-home');
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['patch', patch, '*** Update File: /etc/hosts'],
  ['diff', diff, '--- /etc/hosts\n+++ /etc/hosts'],
])('a damaged %s never hides the file after it', (_format, sample, header) => {
  const property = fc.property(damaged(sample), (text) => {
    expect(judge({ kind: 'patch', patch: `${text}\n\n${header}\n+a\n` }).rules).toContain('write.system');
  });
  fc.assert(property, SEEDED);
});

test('a damaged path is written to one place, named without dot segments', () => {
  const property = fc.property(damaged(path), (text) => {
    const { effects } = judge({ kind: 'write', path: `${text}/name`, content: '' });
    expect(effects).toHaveLength(1);
    const segments = effects[0].target.path.split('/');
    expect(segments.at(-1)).toBe('name');
    expect(segments).not.toContain('.');
    expect(segments).not.toContain('..');
  });
  fc.assert(property, SEEDED);
});

test.each(Object.entries(SAMPLES))('damaged %s text never hides a token that follows it', (_kind, sample) => {
  const redactor = new Redactor(() => new Uint8Array(32));
  const token = githubToken();
  const property = fc.property(damaged(sample), (text) => {
    expect(redactor.text(`${text} ${token}`)).not.toContain(token);
  });
  fc.assert(property, SEEDED);
});

test('damaged secrets never hide a token that follows them', () => {
  const redactor = new Redactor(() => new Uint8Array(32));
  const token = githubToken();
  const property = fc.property(fc.constantFrom(...SECRET_SAMPLES), edits, (sample, changes) => {
    expect(redactor.text(`${changes.reduce(edited, sample)} ${token}`)).not.toContain(token);
  });
  fc.assert(property, SEEDED);
});
