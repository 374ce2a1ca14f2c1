import { SOME_NAME } from '../../interpreter/environment.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { isLiteral, listed, literal, pattern, split, unknown, type Value, withText } from '../../interpreter/value.ts';
import { ANY_DEPTH, hasWildcard } from '../../paths/glob.ts';
import { childOf } from '../../paths/resolve.ts';
import type { CmdNode } from './parser.ts';
import { builtinWords, type CmdState, type Streams } from './state.ts';

type ForLoop = Extract<CmdNode, { type: 'for' }>;

const COUNTING_OPTION = /\/l\b/i;
const LINES_OPTION = /\/f\b/i;
/** `/r`, with the folder to start in, quoted or not. */
const RECURSIVE_OPTION = /\/r\b\s*(?:"([^"]*)"|([^\s/]\S*))?/i;
const QUOTED_SET = /^(['`"])(.*)\1$/s;

/** The values that a `for` loop's variable takes. */
export function loopItems(state: CmdState, { options, set }: ForLoop, streams: Streams): Value[] {
  const members = state.expandLate(set);
  if (COUNTING_OPTION.test(options)) return [literal(SOME_NAME)];
  if (LINES_OPTION.test(options)) {
    const lines = split(textToSplit(state.invocation(members.text, streams), members, options), '\n');
    return lines.length > 0 ? lines.map((line) => firstToken(line, options)) : [unknown()];
  }

  const words = builtinWords(members);
  const recursion = RECURSIVE_OPTION.exec(options);
  if (!recursion) return words.map((word) => (hasWildcard(word.text) ? pattern(word.text) : word));
  const root = recursion[1] ?? recursion[2] ?? '.';
  return words.map((word) => listed(pattern(childOf(root, `${ANY_DEPTH}/${word.text}`))));
}

/** What the loop's own variable takes of a line where `tokens=2` or the like skips its start. */
function firstToken(line: Value, options: string): Value {
  const position = Number(/\btokens=(\d+)/i.exec(options)?.[1] ?? 1);
  if (position <= 1 || !isLiteral(line) || /delims=/i.test(options)) return line;
  return split(line, /\s+/)[position - 1] ?? line;
}

/** The quotes round the set of `for /f` say whether it is files, plain text or a command. */
function textToSplit(invocation: Invocation, members: Value, options: string): Value {
  const [, quote, inner = ''] = QUOTED_SET.exec(members.text) ?? [];
  const namesFiles = quote === undefined || (quote === '"' && /usebackq/i.test(options));
  if (namesFiles) return invocation.input(builtinWords(members));
  const unescaped = withText(members, inner.replace(/\^(.)/g, '$1'));
  if (quote === '"') return unescaped;
  return invocation.capture((launch) => invocation.shell(unescaped, { ...launch, dialect: 'cmd' }));
}
