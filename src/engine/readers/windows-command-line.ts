import type { Dialect } from '../../model/tool-call.ts';
import { concat, type Value, withText } from '../interpreter/value.ts';
import { UNKNOWN } from '../paths/resolve.ts';

/** Backslashes with any quote after them, one or two quotes, blanks, or other text. */
const LINE_PIECE = /(\\+)"?|""?|[ \t]+|[^\\" \t]+/g;
/** The only quotes in the line are those round a program's name. */
const QUOTED_PROGRAM = /^"[^"&<>()@^|]*\.(?:exe|bat|cmd)"[^"]*$/i;
const QUOTED_PATH_START = /^"(?:[a-z]:|\.)/i;

/** Splits a command line as Windows programs do: quotes group, and backslashes count only before a quote. */
export function splitCommandLine(line: Value): Value[] {
  const words: string[] = [];
  let word: string | undefined;
  let isQuoted = false;
  for (const [piece, slashes] of line.text.matchAll(LINE_PIECE)) {
    const endsInQuote = piece.endsWith('"');
    if (slashes !== undefined && endsInQuote) {
      // Each pair stands for one backslash, and one left over makes the quote plain.
      const escapesQuote = slashes.length % 2 === 1;
      word = (word ?? '') + '\\'.repeat(Math.floor(slashes.length / 2)) + (escapesQuote ? '"' : '');
      if (!escapesQuote) isQuoted = !isQuoted;
    } else if (endsInQuote) {
      word = (word ?? '') + (piece === '""' && isQuoted ? '"' : '');
      if (piece === '"') isQuoted = !isQuoted;
    } else if (piece.trim() === '' && !isQuoted) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else {
      word = (word ?? '') + piece;
    }
  }
  if (word !== undefined) words.push(word);
  return words.map((text) => pieceOf(line, text));
}

/** Only a piece with an unknown part can hold what the unknown parts of the whole came from. */
export function pieceOf(whole: Value, text: string): Value {
  if (text.includes(UNKNOWN)) return withText(whole, text);
  // A pattern from a search is known text, but still stands for the names found.
  const origins = text.includes('*') ? whole.origins.filter(({ kind }) => kind === 'listing') : [];
  return { text, origins };
}

/**
 * The command line that a shell builds from arguments. PowerShell only puts quotes round a word with a space in it;
 * Git Bash also writes an inner quote as `\"`, which cmd reads as a backslash.
 */
export function joinCommandLine(args: readonly Value[], caller: Dialect): Value {
  const quoted = ({ text }: Value): string => {
    const inner = caller === 'bash' ? text.replaceAll('"', '\\"') : text;
    const hasOpenSpace = /\s/.test(caller === 'bash' ? text : text.replace(/"[^"]*"/g, ''));
    return hasOpenSpace || text === '' ? `"${inner}"` : inner;
  };
  return withText(concat(args), args.map(quoted).join(' '));
}

/** The text that `cmd /c` runs: it drops the first and the last quote if the line starts with one. */
export function textOfCmdLine(line: Value): Value {
  const text = line.text.trim();
  const last = text.lastIndexOf('"');
  // Two quotes round the name of a program are kept.
  const isQuotedProgram = QUOTED_PROGRAM.test(text) && QUOTED_PATH_START.test(text);
  if (!text.startsWith('"') || isQuotedProgram) return withText(line, text);
  return withText(line, last === 0 ? text.slice(1) : text.slice(1, last) + text.slice(last + 1));
}
