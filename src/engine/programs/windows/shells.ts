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

function cmd(call: Invocation): void {
  const switchAt = call.args.findIndex(({ text }) => text.startsWith('/') && /\/[ckr]/i.test(text));
  const found = call.args[switchAt];
  if (!found) {
    if (call.hasInput) followScript(call, STDIN, runIn('cmd'));
    return;
  }
  const attached = found.text.replace(/^.*?\/[ckr]/i, '');
  const words = [...(attached ? [withText(found, attached)] : []), ...call.args.slice(switchAt + 1)];
  // What Git Bash makes of an inner quote is seldom what was meant, so both readings are judged.
  const lines = [joinCommandLine(words, call.context.dialect), joinCommandLine(words, 'powershell')];
  for (const line of lines[0]?.text === lines[1]?.text ? lines.slice(1) : lines)
    followText(call, textOfCmdLine(line), runIn('cmd'));
}

function powerShell(call: Invocation): void {
  const { args } = call;
  for (let at = 0; at < args.length; at++) {
    const name = /^(?:--?|[/–])([a-z?]+)$/i.exec(args[at]?.text ?? '')?.[1]?.toLowerCase();
    const [next = STDIN, ...rest] = args.slice(name === undefined ? at : at + 1);
    const isFile = name === undefined ? next.text.toLowerCase().endsWith('.ps1') : 'file'.startsWith(name);
    const isCommand = name === undefined || 'command'.startsWith(name) || name === 'cwa';
    if (name === '?' || name === 'help') return;
    if (name !== undefined && ('encodedcommand'.startsWith(name) || name === 'ec'))
      followText(call, decoded(next, 'base64'), runIn('powershell'));
    else if (isFile || (isCommand && next.text === '-')) followScript(call, next, runIn('powershell', [next, ...rest]));
    else if (isCommand) followText(call, concat([next, ...rest], ' '), runIn('powershell'));
    else {
      if (VALUED_OPTION.test(name)) at++;
      continue;
    }
    return;
  }
  if (call.hasInput) followScript(call, STDIN, runIn('powershell'));
}

const wsl: Handler = (call, options, command) => {
  if (options.has('--unregister')) call.act('resource.infrastructure', 'a WSL distribution and all its files');
  if (options.given.some(({ name }) => !/^(?:-[due]|--(?:distribution|user|exec|cd|shell-type))$/.test(name))) return;
  const folder = options.value('--cd');
  const launch = { dialect: 'bash', folder: folder?.text === '~' ? literal(call.machine.home) : folder } as const;
  const quoted = command.map((word) =>
    /\s/.test(word.text) && command.length > 1 ? withText(word, shellQuoted(word.text)) : word,
  );
  // Without `--exec`, the words go to the distribution's shell as one line.
  if (options.has('-e --exec')) call.run(command, launch);
  else if (command.length > 0) call.shell(concat(quoted, ' '), launch);
  else call.run([literal('sh')], launch);
};

/** Windows' own tools that run code from a web address. */
function runsAddress(call: Invocation, options: SlashOptions): void {
  const line = texts(call.args).join(' ');
  if (/comsvcs(?:\.dll)?[, ]+(?:minidump|#24)/i.test(line)) call.act('secret.credential-store');
  else if (/https?:\/\//i.test(line) && !/url\.dll/i.test(line)) call.act('run.download');
  else for (const file of options.operands) followScript(call, file, () => undefined);
}

export const WINDOWS_SHELL_PROGRAMS: ProgramTable = {
  cmd,
  'powershell pwsh pwsh-preview': powerShell,
  wsl: program({ valued: '-d --distribution -u --user --cd --shell-type', stopsAtOperand: true }, wsl),
  'mshta regsvr32 rundll32 msiexec wscript cscript': windowsProgram(runsAddress),
  runas: windowsProgram((call, { operands: [line] }) => {
    call.act('system.sudo');
    if (line) call.runLine(line);
  }),
};
