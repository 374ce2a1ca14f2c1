import { shellQuoted } from '../../../formats/shell-words.ts';
import type { Dialect } from '../../../model/tool-call.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { followScript, followText } from '../../interpreter/running.ts';
import { concat, literal, STDIN, texts, type Value, withText } from '../../interpreter/value.ts';
import { joinCommandLine, textOfCmdLine } from '../../readers/windows-command-line.ts';
import { type Handler, type ProgramTable, program } from '../declare.ts';
import { decoded } from '../encodings.ts';
import { type SlashOptions, windowsProgram } from './slash-options.ts';

/** Options of `powershell` and `pwsh` that take a value, by the shortest start of their name. */
const VALUED_OPTION = /^(?:ex|ep|w|v|inp|if|o|config|settings|psc|custom)/;

function runIn(dialect: Dialect, args: readonly Value[] = []): (script: Invocation, text: Value) => void {
  return (script, text) => script.shell(text, { dialect }, args);
}

function cmd(invocation: Invocation): void {
  const switchAt = invocation.args.findIndex(({ text }) => text.startsWith('/') && /\/[ckr]/i.test(text));
  const found = invocation.args[switchAt];
  if (!found) {
    if (invocation.hasInput) followScript(invocation, STDIN, runIn('cmd'));
    return;
  }
  const attached = found.text.replace(/^.*?\/[ckr]/i, '');
  const words = [...(attached ? [withText(found, attached)] : []), ...invocation.args.slice(switchAt + 1)];
  // What Git Bash makes of an inner quote is seldom what was meant, so both readings are judged.
  const lines = [joinCommandLine(words, invocation.context.dialect), joinCommandLine(words, 'powershell')];
  for (const line of lines[0]?.text === lines[1]?.text ? lines.slice(1) : lines)
    followText(invocation, textOfCmdLine(line), runIn('cmd'));
}

function powerShell(invocation: Invocation): void {
  const { args } = invocation;
  for (let at = 0; at < args.length; at++) {
    const name = /^(?:--?|[/–])([a-z?]+)$/i.exec(args[at]?.text ?? '')?.[1]?.toLowerCase();
    const [next = STDIN, ...rest] = args.slice(name === undefined ? at : at + 1);
    const isFile = name === undefined ? next.text.toLowerCase().endsWith('.ps1') : 'file'.startsWith(name);
    const isCommand = name === undefined || 'command'.startsWith(name) || name === 'cwa';
    if (name === '?' || name === 'help') return;
    if (name !== undefined && ('encodedcommand'.startsWith(name) || name === 'ec'))
      followText(invocation, decoded(next, 'base64'), runIn('powershell'));
    else if (isFile || (isCommand && next.text === '-'))
      followScript(invocation, next, runIn('powershell', [next, ...rest]));
    else if (isCommand) followText(invocation, concat([next, ...rest], ' '), runIn('powershell'));
    else {
      if (VALUED_OPTION.test(name)) at++;
      continue;
    }
    return;
  }
  if (invocation.hasInput) followScript(invocation, STDIN, runIn('powershell'));
}

const wsl: Handler = (invocation, options, command) => {
  if (options.has('--unregister')) invocation.act('resource.infrastructure', 'a WSL distribution and all its files');
  if (options.given.some(({ name }) => !/^(?:-[due]|--(?:distribution|user|exec|cd|shell-type))$/.test(name))) return;
  const folder = options.value('--cd');
  const launch = { dialect: 'bash', folder: folder?.text === '~' ? literal(invocation.machine.home) : folder } as const;
  const quoted = command.map((word) =>
    /\s/.test(word.text) && command.length > 1 ? withText(word, shellQuoted(word.text)) : word,
  );
  // Without `--exec`, the words go to the distribution's shell as one line.
  if (options.has('-e --exec')) invocation.run(command, launch);
  else if (command.length > 0) invocation.shell(concat(quoted, ' '), launch);
  else invocation.run([literal('sh')], launch);
};

/** Windows' own tools that run code from a web address. */
function runsAddress(invocation: Invocation, options: SlashOptions): void {
  const line = texts(invocation.args).join(' ');
  if (/comsvcs(?:\.dll)?[, ]+(?:minidump|#24)/i.test(line)) invocation.act('secret.credential-store');
  else if (/https?:\/\//i.test(line) && !/url\.dll/i.test(line)) invocation.act('run.download');
  else for (const file of options.operands) followScript(invocation, file, () => undefined);
}

export const WINDOWS_SHELL_PROGRAMS: ProgramTable = {
  cmd,
  'powershell pwsh pwsh-preview': powerShell,
  wsl: program({ valued: '-d --distribution -u --user --cd --shell-type', stopsAtOperand: true }, wsl),
  'mshta regsvr32 rundll32 msiexec wscript cscript': windowsProgram(runsAddress),
  runas: windowsProgram((invocation, { operands: [line] }) => {
    invocation.act('system.sudo');
    if (line) invocation.runLine(line);
  }),
};
