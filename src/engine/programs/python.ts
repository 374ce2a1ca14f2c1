import type { Invocation, Program } from '../interpreter/invocation.ts';
import { followScript, vetText } from '../interpreter/running.ts';
import { concat, literal, type Value, withText } from '../interpreter/value.ts';
import { program } from './declare.ts';
import { runScript } from './scripts.ts';

/** A cluster of flags up to `c` or `m`, and any value attached to that. */
const MODE = /^-[bBdEiIOPqsSuvx]*([cm])(.*)/s;
/** A cluster that ends in an option whose value is the next word. */
const TAKES_NEXT_WORD = /^(?:-[bBdEiIOPqsSuvx]*[WX]|--check-hash-based-pycs)$/;

/** Modules that do what a program in our tables does. */
const MODULE_PROGRAMS = new Map([
  ['json.tool', 'cat'],
  ['django', 'django-admin'],
  ['awscli', 'aws'],
  ['IPython', 'python'],
  ['hol_guard', 'hol-guard'],
  ['codex_plugin_scanner.cli', 'hol-guard'],
]);

const runsScript = program(
  {
    valued: '-W -X --check-hash-based-pycs',
    flags: '-b -B -d -E -i -I -O -P -q -s -S -u -v -x',
    dryRun: '-h -V --help-env --help-xoptions --help-all',
    stopsAtOperand: true,
  },
  (invocation, _options, operands) => runScript(invocation, 'python', operands),
);

/** A debugger or a profiler, which runs a script or, with `-m`, a module. */
const runsUnderTool = program(
  { valued: '-o --outfile -s --sort -c --command -C --coverdir -f --file', flags: '-m', stopsAtOperand: true },
  (invocation, options, operands) =>
    invocation.run([literal('python'), ...(options.has('-m') ? [literal('-m')] : []), ...operands]),
);

const timeIt = program(
  { valued: '-n --number -r --repeat -s --setup -u --unit', flags: '-p --process -v --verbose' },
  (invocation, options, statements) =>
    runInline(invocation, concat([...options.values('-s --setup'), ...statements], '\n'), []),
);

const TOOL_MODULES = new Map<string, Program>([
  ['pdb', runsUnderTool],
  ['cProfile', runsUnderTool],
  ['profile', runsUnderTool],
  ['trace', runsUnderTool],
  ['timeit', timeIt],
]);

export function python(invocation: Invocation): void {
  const { args } = invocation;
  // Both `-c` and `-m` end Python's own options.
  const endAt = args.findIndex(
    ({ text }, at) => !TAKES_NEXT_WORD.test(args[at - 1]?.text ?? '') && (MODE.test(text) || !/^-./.test(text)),
  );
  const last = args[endAt];
  const [, mode, attached] = MODE.exec(last?.text ?? '') ?? [];
  if (!last || !mode) {
    runsScript(invocation);
    return;
  }
  const following = args.slice(endAt + 1);
  const [subject, ...rest] = attached ? [withText(last, attached), ...following] : following;
  if (!subject) return;
  if (mode === 'm') runModule(invocation, subject.text, rest);
  else runInline(invocation, subject, rest);
}

function runInline(invocation: Invocation, code: Value, args: readonly Value[]): void {
  if (vetText(invocation, code)) invocation.code('python', code, args);
}

/** A module in the working folder is found before an installed one. */
function runModule(invocation: Invocation, name: string, args: readonly Value[]): void {
  const path = name.replaceAll('.', '/');
  for (const file of [`./${path}.py`, `./${path}/__main__.py`])
    followScript(invocation, literal(file), (script, code) => script.code('python', code, args));
  const tool = TOOL_MODULES.get(name);
  if (tool) tool(invocation.elsewhere({}, args));
  else invocation.run([literal(MODULE_PROGRAMS.get(name) ?? name), ...args]);
}
