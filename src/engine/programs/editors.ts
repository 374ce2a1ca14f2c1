import { lazy } from '../../model/lazy.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { COSTS } from '../interpreter/limits.ts';
import { derivedFrom, isLiteral, literal, texts, unknown, type Value, withText } from '../interpreter/value.ts';
import { UNKNOWN } from '../paths/resolve.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';
import { altered, editInPlace, namesOnly } from './filtered-text.ts';
import { parseSed } from './sed-script.ts';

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
/** `&` or `\1` in a replacement. */
const MATCHED_TEXT = /(?<!\\)&|\\\d/g;
/** `:!make`, `%!sort`, `w !tee file`, `r !date` or `terminal top`. ed has the same forms. */
const EX_SHELL_COMMAND = /^(?:[\d%.,$]*(?:(?:w|write|r|read) +)?!|ter(?:m|minal)? )(.+)/;
const EX_SYSTEM_CALL = /\bsystem(?:list)?\((?:'([^']*)'|"([^"]*)")/g;
/** `w file`, `wq! file`, `w >> file` or `saveas file` */
const EX_WRITE = /^[\d%.,$]*(?:w|W|wq|write|x|sav|saveas|update)!? +(>> *)?([^\s!|]+)/;
const EX_PREFIX = /^[+: ]*(?:sil(?:ent)?!? +)?/;
const LISP_SHELL_COMMAND = /\([a-z-]{0,8}shell-command(?:-to-string)? +"([^"]*)"/g;

const sed: Handler = (invocation, options, operands) => {
  const given = options.values('-e --expression');
  const hasOwnScript = given.length > 0 || options.has('-f --file');
  // BSD sed takes the backup suffix as a word of its own: `sed -i '' …`.
  const [first] = operands;
  const startsWithSuffix = options.has('-i -I') && first !== undefined && BACKUP_SUFFIX.test(first.text);
  const rest = startsWithSuffix ? operands.slice(1) : operands;
  const fromFiles = options.values('-f --file').map((file) => invocation.readText(file));
  const script = texts(hasOwnScript ? [...given, ...fromFiles] : rest.slice(0, 1)).join('\n');
  const files = hasOwnScript ? rest : rest.slice(1);

  const inserted = options.has('--sandbox') ? [] : followSedCommands(invocation, script, files);
  if (options.last('-i -I --in-place')) {
    for (const file of files) editInPlace(invocation, file, script);
    return;
  }
  for (const content of inserted) invocation.print(content);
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

/** Follows the commands that read, write and run. Returns the content of the files that are read. */
function followSedCommands(invocation: Invocation, script: string, files: readonly Value[]): Value[] {
  invocation.analysis.spend(script.length * COSTS.parsedCharacter);
  const input = lazy(() => invocation.input(files));
  return parseSed(script).reaches.flatMap((reach) => {
    if (reach.does === 'read') return invocation.read(literal(reach.file));
    if (reach.does === 'write') invocation.write(literal(reach.file), derivedFrom(input()));
    if (reach.does === 'run') invocation.shell(literal(reach.command));
    if (reach.does === 'run-line') invocation.shell(lineToRun(input(), reach.replacement));
    return [];
  });
}

/** A part of the line is taken for the whole of it. */
function lineToRun(input: Value, replacement: string | undefined): Value {
  if (replacement === undefined) return input;
  const line = input.text.trim();
  const isOneLine = line.length + replacement.length < MAX_SCRIPT_LENGTH && !line.includes('\n');
  return withText(
    input,
    replacement.replace(MATCHED_TEXT, () => (isOneLine ? line : UNKNOWN)),
  );
}

/** Follows the commands of an editor that run a program or write another file. */
function followEditorCommands(invocation: Invocation, commands: string): void {
  for (const line of commands.split('\n')) {
    const command = line.replace(EX_PREFIX, '');
    const [, shellCommand] = EX_SHELL_COMMAND.exec(command) ?? [];
    const [, appends, file] = EX_WRITE.exec(command) ?? [];
    if (shellCommand) invocation.shell(literal(shellCommand));
    if (file)
      invocation.write(
        file.startsWith('~/') ? invocation.inHome(file.slice(2)) : literal(file),
        unknown(),
        appends ? 'append' : 'replace',
      );
  }
  for (const [, single, double] of [...commands.matchAll(EX_SYSTEM_CALL), ...commands.matchAll(LISP_SHELL_COMMAND)])
    invocation.shell(literal(single ?? double ?? ''));
}

const editFiles: Handler = (invocation, options, operands) => {
  const isCommand = ({ text }: Value): boolean => text.startsWith('+');
  const given = [...options.values('-c --cmd --eval -eval'), ...operands.filter(isCommand)];
  const commands = texts([...given, invocation.stdin]).join('\n');
  followEditorCommands(invocation, commands);
  const isViewer = invocation.name === 'view' || options.has('-R');
  for (const file of operands.filter((operand) => !isCommand(operand))) {
    const content = invocation.read(file);
    invocation.print(derivedFrom(content));
    if (!isViewer) invocation.write(file, altered(content, commands), 'edit', commands);
  }
};

export const EDITOR_PROGRAMS: ProgramTable = {
  'sed gsed': program(
    {
      // `-l` takes a value in GNU's, and none in BSD's.
      valued: '-e --expression -f --file --line-length',
      flags: `-n --quiet --silent --debug --follow-symlinks --in-place --posix -E -r --regexp-extended -s --separate -u -z
        --sandbox --unbuffered --null-data --zero-terminated -b --binary -a -H`,
      attached: '-i -I',
      abbreviates: '',
    },
    sed,
  ),
  sd: program(
    { valued: '-f --flags -n --max-replacements', flags: '-F --fixed-strings -s -p --preview', dryRun: '-p --preview' },
    (invocation, _options, [wanted, replacement, ...files]) => {
      const script = `${wanted?.text} ${replacement?.text}`;
      for (const file of files) editInPlace(invocation, file, script);
      if (files.length === 0) invocation.print(altered(invocation.stdin, script));
    },
  ),
  'vi vim nvim gvim mvim view ex': program({ valued: '-c --cmd -u -U -S -i -T' }, editFiles),
  emacs: program({ valued: '--eval -eval -l --load -f --funcall', noClusters: true }, editFiles),
  'ed nano pico micro sudoedit': program({}, editFiles),
};
