import type { Invocation } from '../interpreter/invocation.ts';
import { derivedFrom, isLiteral, literal, texts, type Value, withText } from '../interpreter/value.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';
import { altered, editInPlace, namesOnly } from './filtered-text.ts';

/** Longer scripts and inputs are not worked out, which bounds the patterns' backtracking and the result's size. */
const MAX_SCRIPT_LENGTH = 400;
const MAX_INPUT_LENGTH = 4096;

/**
 * A substitution that drops or covers whatever follows `=`, the usual way to list a `.env` safely: `s/=.*$/=hidden/`.
 * It may keep the name in a group, but its replacement must not bring back the match (`&`) or a later group.
 */
const HIDES_VALUES = /s(.)(?:\^?\\?\(.{1,40}\\?\))?=\\?\(?\.[*+].{0,4}?\1(?![^/|#]*(?:&|\\[2-9]))/;
const PLAIN_SUBSTITUTION = /^s([/|#])([\w ~/-]+)\1([\w ~./-]*)\1(g?)$/;
const BACKUP_SUFFIX = /^(?:|\.\w+)$/;
/** `w file` or `e command`, after a line range, a pattern or a substitution. */
const WRITE_OR_RUN_COMMAND = /^\s*(?:[\d$,]*|\/[^/]*\/|s\/[^/]*\/[^/]*\/g?)([we]) +(\S.*)/;
const VI_SHELL_COMMAND = /^[+:]*(?:silent )?!(.+)/gm;

const sed: Handler = (invocation, options, operands) => {
  const given = options.values('-e --expression');
  const hasOwnScript = given.length > 0 || options.has('-f --file');
  // BSD sed takes the backup suffix as a word of its own: `sed -i '' …`.
  const [first] = operands;
  const startsWithSuffix = options.has('-i') && first !== undefined && BACKUP_SUFFIX.test(first.text);
  const rest = startsWithSuffix ? operands.slice(1) : operands;
  const script = texts(hasOwnScript ? given : rest.slice(0, 1)).join('\n');
  const files = hasOwnScript ? rest : rest.slice(1);

  followSedCommands(invocation, script, files);
  if (options.has('-i -I --in-place')) {
    for (const file of files) editInPlace(invocation, file, script);
    return;
  }
  const input = invocation.input(files);
  const hidesValues = script.length < MAX_SCRIPT_LENGTH && HIDES_VALUES.test(script);
  invocation.print(hidesValues ? namesOnly(input) : (substituted(input, script) ?? altered(input, script)));
};

/** Works out `s/plain/plain/` on known text. */
function substituted(input: Value, script: string): Value | undefined {
  const [, , wanted, replacement = '', flag] = PLAIN_SUBSTITUTION.exec(script.slice(0, MAX_SCRIPT_LENGTH)) ?? [];
  if (!wanted || !isLiteral(input) || input.text.length > MAX_INPUT_LENGTH) return undefined;
  const change = (line: string): string =>
    flag ? line.replaceAll(wanted, replacement) : line.replace(wanted, replacement);
  return withText(input, input.text.split('\n').map(change).join('\n'));
}

/** sed can write a file (`w`) and run a command (`e`). */
function followSedCommands(invocation: Invocation, script: string, files: readonly Value[]): void {
  for (const command of script.split(/[\n;]/)) {
    const [, letter, operand] = WRITE_OR_RUN_COMMAND.exec(command) ?? [];
    if (letter === 'w' && operand) invocation.write(literal(operand), derivedFrom(invocation.input(files)));
    if (letter === 'e' && operand) invocation.shell(literal(operand));
  }
}

const editFiles: Handler = (invocation, options, operands) => {
  const plusCommands = operands.filter(({ text }) => text.startsWith('+'));
  const commands = texts([...options.values('-c --cmd'), ...plusCommands, invocation.stdin]).join('\n');
  for (const [, command] of commands.matchAll(VI_SHELL_COMMAND)) invocation.shell(literal(command ?? ''));
  const isViewer = invocation.name === 'view' || options.has('-R');
  for (const file of operands.filter((operand) => !plusCommands.includes(operand))) {
    const content = invocation.read(file);
    invocation.print(derivedFrom(content));
    if (!isViewer) invocation.write(file, altered(content, commands), 'edit', commands);
  }
};

export const EDITOR_PROGRAMS: ProgramTable = {
  'sed gsed': program(
    { valued: '-e --expression -f --file -l', attached: '-i', abbreviates: '--in-place --quiet --silent' },
    sed,
  ),
  sd: program({ dryRun: '-p --preview' }, (invocation, _options, [wanted, replacement, ...files]) => {
    const script = `${wanted?.text} ${replacement?.text}`;
    for (const file of files) editInPlace(invocation, file, script);
    if (files.length === 0) invocation.print(altered(invocation.stdin, script));
  }),
  'vi vim nvim view ex ed nano pico emacs micro sudoedit': program({ valued: '-c --cmd -u -S --eval' }, editFiles),
};
