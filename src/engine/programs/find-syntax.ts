import { texts, type Value } from '../interpreter/value.ts';
import { oneOf } from '../word-lists.ts';

// The command lines of GNU's find, BSD's, and bfs.

/** An operator, test, action or option of an expression, with the words that it takes. */
export interface Term {
  readonly name: string;
  readonly args: readonly Value[];
}

export const runsCommand = oneOf('-exec -execdir -ok -okdir');
export const writesFile = oneOf('-fprint -fprint0 -fprintf -fls');
export const deletes = oneOf('-delete -rm');

const takesOneWord = oneOf(`
  -name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -type -xtype -fstype -context -size -perm
  -user -group -uid -gid -links -inum -samefile -flags -xattrname -used -amin -Bmin -cmin -mmin -atime -Btime -ctime -mtime
  -newer -anewer -Bnewer -cnewer -mnewer -maxdepth -mindepth -regextype -files0-from -printf -fprint -fprint0 -fls`);
const COMPARES_TIMES = /^-newer[aBcm][aBcmt]$/;
const LEADING_FLAGS = /^(?:-[HLPEXdsx]+|-O\d|--)$/;
const EXPRESSION_START = /^(?:-.|[(!]$)/;

/** Splits the arguments into the paths to start from, and the terms of the expression. */
export function parseFind(args: readonly Value[]): { roots: Value[]; terms: Term[] } {
  const words = texts(args);
  const roots: Value[] = [];
  let at = 0;
  for (; at < args.length; at++) {
    const word = words[at] ?? '';
    if (word === '-D') at++;
    else if (word === '-f') roots.push(...args.slice(++at, at + 1));
    else if (!EXPRESSION_START.test(word)) roots.push(...args.slice(at, at + 1));
    else if (!LEADING_FLAGS.test(word) && !isUnknownOption(word)) break;
  }
  const terms: Term[] = [];
  while (at < args.length) {
    const name = words[at++] ?? '';
    const end = runsCommand(name) ? endOfCommand(words, at) : at + arityOf(name, words[at] ?? '');
    if (!isUnknownOption(name)) terms.push({ name, args: args.slice(at, end) });
    at = runsCommand(name) ? end + 1 : end;
  }
  return { roots, terms };
}

/** No test or action has two dashes, so such a word is some other find's option. */
export function isUnknownOption(word: string): boolean {
  return word.startsWith('--') && word !== '--help' && word !== '--version';
}

function arityOf(name: string, next: string): number {
  if (name === '-fprintf') return 2;
  // In BSD, `-depth` with a number is a test.
  if (name === '-depth') return /^[+-]?\d/.test(next) ? 1 : 0;
  return takesOneWord(name) || COMPARES_TIMES.test(name) ? 1 : 0;
}

function endOfCommand(words: readonly string[], start: number): number {
  const isEnd = (at: number): boolean => words[at] === ';' || (words[at] === '+' && words[at - 1] === '{}');
  let end = start;
  while (end < words.length && !isEnd(end)) end++;
  return end;
}
