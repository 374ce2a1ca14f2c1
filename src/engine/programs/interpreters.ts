import type { Language } from '../../model/tool-call.ts';
import { stringLiteral } from '../interpreter/code-text.ts';
import type { Invocation, Program } from '../interpreter/invocation.ts';
import { followScript, vetText } from '../interpreter/running.ts';
import { concat, EMPTY, literal, STDIN, texts, unknown, type Value, withText } from '../interpreter/value.ts';
import { argumentsFrom, type Handler, type ProgramSpec, type ProgramTable, program, verbs } from './declare.ts';
import { altered, editInPlace, namesOnly } from './filtered-text.ts';
import { programOfScript } from './names.ts';

/** A cluster of flags up to `c` or `m`, and any value attached to that. */
const PYTHON_MODE = /^-[A-Za-z]*?([cm])(.*)/s;
/** Python modules that do what a program in our tables does. */
const MODULE_PROGRAMS = new Map([
  ['json.tool', 'cat'],
  ['django', 'django-admin'],
  ['awscli', 'aws'],
  ['hol_guard', 'hol-guard'],
  ['codex_plugin_scanner.cli', 'hol-guard'],
]);

/** Without one of these, an awk script can only print what it reads. */
const AWK_SIDE_EFFECT = /system|getline|[|>]|ENVIRON/;
const AWK_READS_COPROCESS = /\|& *getline/;
const AWK_ONLY_END = /^\s*END\b/;
const APPLESCRIPT_COMMAND = /do (?:shell )?script "((?:[^"\\]|\\.)*)"/g;

/** Runs a script file, or standard input when there is none. */
function runScript(invocation: Invocation, language: Language, [file = STDIN, ...args]: readonly Value[]): void {
  const knownProgram = programOfScript(file.text);
  if (knownProgram) invocation.run([literal(knownProgram), ...args]);
  else followScript(invocation, file, (script, code) => script.code(language, code, args));
}

interface InterpreterSpec extends ProgramSpec {
  /** The options whose value is code. */
  readonly inline: string;
}

function interpreter(language: Language, { inline, ...spec }: InterpreterSpec): Program {
  const valued = `${inline} ${spec.valued ?? ''}`;
  return program({ ...spec, valued, stopsAtOperand: true }, (invocation, options, operands) => {
    const code = options.values(inline);
    if (code.length === 0) {
      runScript(invocation, language, [...options.values('-f'), ...operands]);
      return;
    }
    const script = concat(code, '\n');
    const printsResult = language === 'javascript' && options.has('-p --print -pe');
    if (vetText(invocation, script))
      invocation.code(
        language,
        printsResult ? withText(script, `console.log(eval(${stringLiteral(script.text)}))`) : script,
        operands,
      );
    if (language !== 'javascript' && options.has('-n -p'))
      filterFiles(invocation, script.text, operands, { inPlace: options.has('-i') });
  });
}

/** A line-by-line filter, as with `perl -pe` and awk. */
function filterFiles(
  invocation: Invocation,
  script: string,
  files: readonly Value[],
  { inPlace }: { inPlace: boolean },
): void {
  if (inPlace) for (const file of files) editInPlace(invocation, file, script);
  else invocation.print(altered(invocation.input(files), script));
}

const pythonScript = program({ valued: '-W -X', stopsAtOperand: true }, (invocation, _options, operands) =>
  runScript(invocation, 'python', operands),
);

function python(invocation: Invocation): void {
  const { args } = invocation;
  // Both `-c` and `-m` end Python's own options.
  const endAt = args.findIndex(({ text }) => PYTHON_MODE.test(text) || !text.startsWith('-'));
  const last = args[endAt];
  const [, mode, attached] = PYTHON_MODE.exec(last?.text ?? '') ?? [];
  if (!last || !mode) {
    pythonScript(invocation);
    return;
  }
  const following = args.slice(endAt + 1);
  const [subject, ...rest] = attached ? [withText(last, attached), ...following] : following;
  if (!subject) return;
  if (mode === 'm') invocation.run([literal(MODULE_PROGRAMS.get(subject.text) ?? subject.text), ...rest]);
  else if (vetText(invocation, subject)) invocation.code('python', subject, rest);
}

const awk: Handler = (invocation, options, operands) => {
  const scriptFile = options.value('-f');
  const script = scriptFile ? invocation.readText(scriptFile) : (operands[0] ?? EMPTY);
  const files = (scriptFile ? operands : operands.slice(1)).filter(({ text }) => !/^\w+=/.test(text));
  // Each `-v name=value` becomes an assignment at the top of the script.
  const variables = texts(options.values('-v')).map((setting) => `${setting.replace('=', '="')}";`);
  if (AWK_SIDE_EFFECT.test(script.text)) invocation.code('awk', withText(script, variables.join('') + script.text));

  if (script.text.includes('/inet/') && AWK_READS_COPROCESS.test(script.text)) invocation.act('run.remote-shell');

  const fields: readonly string[] = script.text.match(/\$\w+/g) ?? [];
  const printsNames =
    options.value('-F')?.text === '=' && /print/.test(script.text) && fields.every((field) => field === '$1');
  if (printsNames && fields.length > 0) invocation.print(namesOnly(invocation.input(files)));
  else if (AWK_ONLY_END.test(script.text) && fields.length === 0) invocation.print(unknown());
  else filterFiles(invocation, script.text, files, { inPlace: options.value('-i')?.text === 'inplace' });
};

const appleScript: Handler = (invocation, options) => {
  const script = concat([...options.values('-e'), invocation.stdin], '\n').text;
  for (const [, command = ''] of script.matchAll(APPLESCRIPT_COMMAND)) {
    invocation.shell(literal(command.replace(/\\(.)/g, '$1')));
  }
  if (/\bto (?:shut down|restart)\b/.test(script)) invocation.act('system.shutdown');
};

const runJavaScript = interpreter('javascript', {
  inline: '-e --eval -p --print -pe',
  valued: '-r --require --import --loader --env-file --input-type',
  dryRun: '-c --check',
  noClusters: true,
});

const denoRun: Handler = (invocation, _options, [file]) => {
  if (file && /^https?:/.test(file.text)) invocation.act('run.download', file.text);
  else runScript(invocation, 'javascript', argumentsFrom(invocation, file));
};

export const INTERPRETER_PROGRAMS: ProgramTable = {
  'python py pypy ipython': python,
  'node nodejs tsx ts-node zx': runJavaScript,
  deno: verbs({
    eval: (invocation, _options, [code]) => invocation.code('javascript', code ?? EMPTY),
    run: denoRun,
    publish: 'resource.publish',
  }),
  ruby: interpreter('ruby', { inline: '-e', valued: '-r -I -C', attached: '-i -F -W', dryRun: '-c' }),
  perl: interpreter('perl', { inline: '-e -E', valued: '-I', attached: '-i -M -m -F -C', dryRun: '-c' }),
  php: interpreter('php', { inline: '-r', valued: '-d -f -c', dryRun: '-l' }),
  'lua luajit': interpreter('lua', { inline: '-e', valued: '-l' }),
  'awk gawk mawk nawk': program({ valued: '-F -v -f -i' }, awk),
  osascript: program({ valued: '-e -l' }, appleScript),
};
