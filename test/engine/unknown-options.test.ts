import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'unbash';
import { expect, test, vi } from 'vitest';
import { Invocation } from '../../src/engine/interpreter/invocation.ts';
import { programNamed } from '../../src/engine/programs/lookup.ts';
import { RULES } from '../../src/engine/rules/index.ts';
import { ACTIONS, isStop } from '../../src/model/decision.ts';
import { casesIn } from '../helpers/cases.ts';
import { judge } from '../helpers/judge.ts';

const UNKNOWN = '--zz-unknown';
const INSERTIONS = [UNKNOWN, `${UNKNOWN} zzvalue`, `${UNKNOWN}=zzvalue`];
/** Their arguments are data or a shell's own, so another word makes another command. */
const TAKE_NO_OPTIONS = ['echo', 'printf', 'print', 'yes', 'command', 'exec'];
/** What follows is read by its place alone, as tar's first word, an option's second value or a script's argument is. */
const FIXED_ORDER = [
  { before: /\btar$/, after: /^ [^-]/ },
  { before: /\bcargo$/, after: /^ \+/ },
  { before: /\bgit stash$/, after: /^ [^-]/ },
  { before: /\bhol-guard$/, after: /^ guard/ },
  { before: /--dry-run$/, after: /^ false/ },
  { before: /(?:--rawfile|--bind|--setenv|-fprintf|\bflock) \S+$/, after: /^ / },
  { before: /sh -c '[^']*\$\d[^']*'/, after: /^ / },
];

function dangerousCommands() {
  const cases = readdirSync('test/cases').flatMap((file) => (file.startsWith('bash') ? casesIn(file) : []));
  const examples = RULES.flatMap(({ examples }) => examples).filter((example) => typeof example === 'string');
  return [...new Set([...examples, ...cases.map(({ command }) => command)])].filter((command) =>
    isStop(judge(command).action),
  );
}

/** Where each word of each run of a known program ends. */
function positionsIn(node) {
  if (typeof node !== 'object' || node === null) return [];
  const name = node.type === 'Command' ? node.name?.value : undefined;
  const isProgram = name !== undefined && programNamed(name) !== undefined && !TAKE_NO_OPTIONS.includes(name);
  const own = isProgram ? [node.name, ...node.suffix].map(({ end }) => end) : [];
  return [...own, ...Object.values(node).flatMap(positionsIn)];
}

const inserted = (command, at, words) => `${command.slice(0, at)} ${words}${command.slice(at)}`;

/** Not where the word would be another option's value, the name of a contained command, or an operand after `--`. */
function canHoldOption(command, at) {
  if (FIXED_ORDER.some(({ before, after }) => before.test(command.slice(0, at)) && after.test(command.slice(at))))
    return false;
  const parsed = vi.spyOn(Invocation.prototype, 'options');
  const { effects } = judge(inserted(command, at, `${UNKNOWN}=zzvalue`));
  const parses = parsed.mock.results.map(({ value }) => value);
  parsed.mockRestore();
  const isInserted = (word) => word?.text.includes(UNKNOWN);
  const isProgramName = effects.some(({ cause }) => cause.step?.program.includes(UNKNOWN));
  const isValue = parses.some(({ given }) => given.some(({ value }) => isInserted(value)));
  const isOption = parses.some(({ given }) => given.some(({ name }) => name === UNKNOWN));
  const isOperand = parses.some(({ operands }) => operands.some(isInserted));
  const optionBefore = /\s(-[^\s=]+)$/.exec(command.slice(0, at))?.[1];
  const isAfterKnownOption = parses.some(({ given }) =>
    given.slice(1).some(({ name, doubt }) => name === UNKNOWN && !doubt),
  );
  const mayBeValue = optionBefore !== undefined && !isAfterKnownOption;
  return !isProgramName && !isValue && !mayBeValue && (isOption || !isOperand);
}

const SAMPLES = dangerousCommands().map((command) => ({
  command,
  action: judge(command).action,
  positions: [...new Set(positionsIn(parse(command)))].filter((at) => canHoldOption(command, at)),
}));

const isSofter = (command, action) => ACTIONS.indexOf(judge(command).action) < ACTIONS.indexOf(action);

test('an unknown option softens no verdict, at any position, with a value or without', () => {
  const variants = SAMPLES.flatMap(({ command, action, positions }) =>
    positions.flatMap((at) => INSERTIONS.map((words) => ({ command: inserted(command, at, words), action }))),
  );
  expect(variants.length).toBeGreaterThan(2000);
  expect(variants.filter(({ command, action }) => isSofter(command, action)).map(({ command }) => command)).toEqual([]);
});

test('nor do several at once', () => {
  // A path holds one link, so one that a wrong reading of `ln` makes can hide the right one.
  const candidates = SAMPLES.filter(({ command, positions }) => positions.length > 0 && !/\bln /.test(command));
  const variant = fc.constantFrom(...candidates).chain((sample) =>
    fc
      .array(fc.tuple(fc.constantFrom(...sample.positions), fc.constantFrom(...INSERTIONS)), {
        minLength: 2,
        maxLength: 4,
      })
      .map((insertions) => ({
        action: sample.action,
        command: insertions
          .toSorted(([one], [other]) => other - one)
          .reduce((command, [at, words]) => inserted(command, at, words), sample.command),
      })),
  );
  const numRuns = Number(process.env.PROPERTY_RUNS ?? 1000);
  fc.assert(
    fc.property(variant, ({ command, action }) => !isSofter(command, action)),
    { seed: Number(process.env.PROPERTY_SEED ?? 18), numRuns },
  );
});

test('an unknown option before a dry run or a call for help may have taken it as its value', () => {
  expect(judge('git clean -f -n').action).toBe('allow');
  for (const command of [`git clean -f ${UNKNOWN} -n`, `git clean -f ${UNKNOWN} --help`, 'git clean -fZn'])
    expect(judge(command).action, command).toBe('ask');
});

test('a listed option that stands before another may be a flag after all', () => {
  expect(judge('git clean -e --force').action).toBe('ask');
});

test('the work on unknown options is bounded', () => {
  const options = (count) => Array.from({ length: count }, (_, at) => `--zz-${at} value`).join(' ');
  expect(judge(`sudo ${options(40)} reboot`).rules).toContain('system.shutdown');
  expect(judge(`sudo ${options(100)} reboot`).rules).toContain('run.too-complex');
  expect(judge(`gcloud run deploy ${options(1000)}`).action).not.toBe('ask');
});
