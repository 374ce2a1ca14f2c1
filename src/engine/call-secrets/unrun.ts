import { secretUsesOf } from '../programs/secrets/index.ts';

/** Without one of these, a text has nowhere to keep a command that it does not run. */
const HINTS = ['\n', '{', '#', "'", '"', '`'];
const MAX_CANDIDATES = 200;
/** A word where a command could begin, with the rest of that command, which has an option. */
const COMMAND_START =
  /(?:^|[\n;{#]|(['"`]))[ \t]*(?:sudo |spawn )?([a-z\d][\w.-]{0,30})(?=((?: [^\n ]{1,80}){0,4}? -[^\n]{1,500}))/g;

/** Commands with secrets that a text holds without running them: in an alias, a function, a comment or a new script. */
export function unrunCommandsIn(text: string, programsRun: ReadonlySet<string>): string[] {
  if (!HINTS.some((hint) => text.includes(hint))) return [];
  const commands: string[] = [];
  let candidates = 0;
  for (const [, quote, program = '', rest = ''] of text.matchAll(COMMAND_START)) {
    if (++candidates > MAX_CANDIDATES) break;
    if (programsRun.has(program) || !secretUsesOf(program)) continue;
    const end = rest.search(quote ? new RegExp(`(?<!\\\\)${quote}`) : /; *\}/);
    commands.push(program + (end < 0 ? rest : rest.slice(0, end)));
  }
  return commands;
}
