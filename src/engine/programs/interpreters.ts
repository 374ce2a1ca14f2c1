import type { Language } from '../../model/tool-call.ts';
import type { Invocation, Program } from '../interpreter/invocation.ts';
import { followScript, followText, vetText } from '../interpreter/running.ts';
import {
  concat,
  derivedFrom,
  isLiteral,
  literal,
  originOf,
  STDIN,
  texts,
  unknownFrom,
  type Value,
  withText,
} from '../interpreter/value.ts';
import { UNKNOWN } from '../paths/resolve.ts';
import { argumentsFrom, type Handler, type ProgramSpec, type ProgramTable, program, verbs } from './declare.ts';
import { frontDoorOf } from './names.ts';
import { altered, namesOnly } from './text.ts';

function shell(invocation: Invocation): void {
  let at = 0;
  let flags = '';
  for (let text = invocation.args[0]?.text; text && /^[+-]./.test(text); text = invocation.args[++at]?.text) {
    if (text === '--help' || text === '--version') return;
    if (/^[+-]\w*[oO]$|^--(?:rcfile|init-file)$/.test(text)) at++;
    flags += text === '--command' ? 'c' : text.replace(/^(?:--|\+).*/, '');
  }
  const [first, ...rest] = invocation.args.slice(at);
  if (flags.includes('n')) return;
  const prelude = literal(flags.includes('e') ? 'set -e\n' : '');
  const run = (script: Invocation, text: Value, args: readonly Value[]): void =>
    script.shell(concat([prelude, text]), {}, args);

  if (flags.includes('c')) {
    if (first) followText(invocation, first, (script, text) => run(script, text, rest));
    if (first?.text.trim() === UNKNOWN) invocation.act('run.unknown');
  } else if (first && !flags.includes('s')) {
    const frontDoor = frontDoorOf(first.text);
    if (frontDoor) invocation.run([literal(frontDoor), ...rest]);
    followScript(invocation, first, (script, text) => run(script, text, [first, ...rest]));
  } else if (invocation.hasInput) {
    followScript(invocation, STDIN, (script, text) => run(script, text, [literal('sh'), ...invocation.args.slice(at)]));
    if (!/[^\s\0]/.test(invocation.stdin.text) && !originOf(invocation.stdin, 'download', 'decoded'))
      invocation.act('run.unknown');
    if (!isLiteral(invocation.stdin)) invocation.print(unknownFrom('shell-session', invocation.name));
  }
}

/** Runs a script file, or standard input when there is none. */
function runScript(invocation: Invocation, language: Language, [file = STDIN, ...args]: readonly Value[]): void {
  const frontDoor = frontDoorOf(file.text);
  if (frontDoor) invocation.run([literal(frontDoor), ...args]);
  else followScript(invocation, file, (script, code) => script.code(language, code, args));
}

function interpreter(language: Language, inline: string, spec: ProgramSpec = {}): Program {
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
      invocation.code(language, printsResult ? withText(script, `console.log(${script.text})`) : script, operands);
    if (language !== 'javascript' && options.has('-n -p'))
      filterFiles(invocation, script.text, operands, options.has('-i'));
  });
}

/** A line-by-line filter, as with `perl -pe` and awk. */
function filterFiles(invocation: Invocation, script: string, files: readonly Value[], inPlace: boolean): void {
  if (inPlace) for (const file of files) invocation.write(file, altered(invocation.read(file), script), 'edit', script);
  else invocation.print(altered(invocation.input(files), script));
}

function python(invocation: Invocation): void {
  // Both `-c` and `-m` end Python's own options.
  const endAt = invocation.args.findIndex(({ text }) => /^-[A-Za-z]*[cm]/.test(text) || !text.startsWith('-'));
  const [, mode, attached] = /^-[A-Za-z]*?([cm])(.*)/s.exec(invocation.args[endAt]?.text ?? '') ?? [];
  if (!mode) {
    program({ valued: '-W -X', stopsAtOperand: true }, (_invocation, _options, operands) =>
      runScript(invocation, 'python', operands),
    )(invocation);
    return;
  }
  const [subject, ...args] = attached
    ? [withText(invocation.args[endAt] as Value, attached), ...invocation.args.slice(endAt + 1)]
    : invocation.args.slice(endAt + 1);
  if (!subject) return;
  if (mode === 'm') invocation.run([literal(MODULE_PROGRAMS.get(subject.text) ?? subject.text), ...args]);
  else if (vetText(invocation, subject)) invocation.code('python', subject, args);
}

const MODULE_PROGRAMS = new Map([
  ['json.tool', 'cat'],
  ['django', 'django-admin'],
  ['awscli', 'aws'],
  ['hol_guard', 'hol-guard'],
  ['codex_plugin_scanner.cli', 'hol-guard'],
]);

const awk: Handler = (invocation, options, operands) => {
  const scriptFile = options.value('-f');
  const script = scriptFile ? invocation.readText(scriptFile) : (operands[0] ?? literal(''));
  const files = (scriptFile ? operands : operands.slice(1)).filter(({ text }) => !/^\w+=/.test(text));
  const variables = texts(options.values('-v')).map((setting) => `${setting.replace('=', '="')}";`);
  if (/system|getline|[|>]|ENVIRON/.test(script.text))
    invocation.code('awk', withText(script, variables.join('') + script.text));

  if (script.text.includes('/inet/') && /\|& *getline/.test(script.text)) invocation.act('run.remote-shell');

  const fields: readonly string[] = script.text.match(/\$\w+/g) ?? [];
  const printsNames =
    options.value('-F')?.text === '=' && /print/.test(script.text) && fields.every((field) => field === '$1');
  if (printsNames && fields.length > 0) invocation.print(namesOnly(invocation.input(files)));
  else if (/^\s*END\b/.test(script.text) && fields.length === 0) invocation.print(derivedFrom());
  else filterFiles(invocation, script.text, files, options.value('-i')?.text === 'inplace');
};

const appleScript: Handler = (invocation, options) => {
  const script = concat([...options.values('-e'), invocation.stdin], '\n').text;
  for (const [, command = ''] of script.matchAll(/do (?:shell )?script "((?:[^"\\]|\\.)*)"/g)) {
    invocation.shell(literal(command.replace(/\\(.)/g, '$1')));
  }
  if (/\bto (?:shut down|restart)\b/.test(script)) invocation.act('system.shutdown');
};

const runJavaScript = interpreter('javascript', '-e --eval -p --print -pe', {
  valued: '-r --require --import --loader --env-file --input-type',
  dryRun: '-c --check',
  noClusters: true,
});

const denoRun: Handler = (invocation, _options, [file]) => {
  if (file && /^https?:/.test(file.text)) invocation.act('run.download', file.text);
  else runScript(invocation, 'javascript', argumentsFrom(invocation, file));
};

export const INTERPRETER_PROGRAMS: ProgramTable = {
  'sh bash zsh dash ksh mksh ash fish csh tcsh rbash': shell,
  'python py pypy ipython': python,
  'node nodejs tsx ts-node zx': runJavaScript,
  deno: verbs({
    eval: (invocation, _options, [code]) => invocation.code('javascript', code ?? literal('')),
    run: denoRun,
    publish: 'resource.publish',
  }),
  ruby: interpreter('ruby', '-e', { valued: '-r -I -C', attached: '-i -F -W', dryRun: '-c' }),
  perl: interpreter('perl', '-e -E', { valued: '-I', attached: '-i -M -m -F -C', dryRun: '-c' }),
  php: interpreter('php', '-r', { valued: '-d -f -c', dryRun: '-l' }),
  'lua luajit': interpreter('lua', '-e', { valued: '-l' }),
  'awk gawk mawk nawk': program({ valued: '-F -v -f -i' }, awk),
  osascript: program({ valued: '-e -l' }, appleScript),
};
