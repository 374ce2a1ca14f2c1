import type { Parser, PartialParse, Tree } from '@lezer/common';
import { COSTS } from '../../../interpreter/limits.ts';
import { UNKNOWN } from '../../../paths/resolve.ts';

/** A node of the parser's own tree, without comments. */
export interface Syntax {
  readonly type: string;
  readonly from: number;
  readonly to: number;
  readonly children: Syntax[];
}

export interface Parsed {
  readonly root: Syntax;
  /** Where the parser had to skip or make up text. */
  readonly errors: readonly { readonly at: number; readonly within: string }[];
  /** What the parsing counts as against the limits. */
  readonly cost: number;
  /** Set if part of the code was left out, with the reason. */
  readonly limit?: string;
}

/** What Lezer keeps during a parse, and does not declare. */
interface ParserState {
  readonly stacks: readonly { readonly stack: readonly number[] }[];
  readonly recovering: number;
}

const ERROR_TYPE = '⚠';

/** Both languages take this for a letter, so an unknown part parses as a name, or as part of one. */
const UNKNOWN_LETTER = 'ǃ';
const CHUNK_LENGTH = 256;
const MAX_DEPTH = 500;
/** A level of nesting takes up to a dozen entries, so a longer stack is past that depth. */
const MAX_STACK_LENGTH = 12 * MAX_DEPTH;
const STACK_ENTRIES_PER_COST = 16;
/** Past this, the rest is left unparsed, so that the start can still be judged within the call's limit. */
const MAX_COST = 16 * 1024 * 1024;

/** Parses any text, recovering from errors. */
export function parse(parser: Parser, code: string): Parsed {
  const text = code.replaceAll(UNKNOWN, UNKNOWN_LETTER);
  let cost = 0;
  // A token that never ends is searched for from each of its starts, so every reading of the text is counted.
  const chunk = (from: number): string => {
    cost += CHUNK_LENGTH;
    return text.slice(from, from + CHUNK_LENGTH);
  };
  const run = parser.startParse({
    length: text.length,
    lineChunks: false,
    chunk,
    read: (...range) => text.slice(...range),
  });
  for (;;) {
    const tree = run.advance();
    if (tree) {
      const converted = convert(tree);
      return run.stoppedAt === null
        ? { ...converted, cost }
        : { ...converted, cost: MAX_COST, limit: 'it is too long or too deep to parse' };
    }
    if (run.stoppedAt !== null) continue;
    cost = Math.min(cost + costOfStep(run), MAX_COST);
    if (cost === MAX_COST) run.stopAt(run.parsedPos);
  }
}

/** A step takes far longer while the parser searches for a way past an error, or copies its stack to try several readings. */
function costOfStep(run: PartialParse): number {
  const { stacks, recovering } = run as PartialParse & ParserState;
  let cost = recovering > 0 ? COSTS.codeRecovery : 0;
  for (const { stack } of stacks) {
    if (stack.length > MAX_STACK_LENGTH) return MAX_COST;
    cost += COSTS.codeToken + (stack.length * stacks.length) / STACK_ENTRIES_PER_COST;
  }
  return cost;
}

function convert(tree: Tree): Omit<Parsed, 'cost'> {
  const top: Syntax = { type: '', from: 0, to: tree.length, children: [] };
  const open = [top];
  const errors: { at: number; within: string }[] = [];
  let limit: string | undefined;
  tree.iterate({
    enter({ name, from, to }) {
      if (name.endsWith('Comment')) return false;
      if (open.length > MAX_DEPTH) {
        limit = `it nests more than ${MAX_DEPTH} levels deep`;
        return false;
      }
      const parent = open.at(-1) ?? top;
      const node = { type: name, from, to, children: [] };
      if (name === ERROR_TYPE) errors.push({ at: from, within: parent.type });
      parent.children.push(node);
      open.push(node);
      return true;
    },
    leave: () => void open.pop(),
  });
  return { root: top.children[0] ?? top, errors, limit };
}

export function childOfType({ children }: Syntax, type: string): Syntax | undefined {
  return children.find((child) => child.type === type);
}

/** The runs of nodes between the separators, empty ones included. */
export function splitAt(nodes: readonly Syntax[], ...separators: string[]): Syntax[][] {
  const runs: Syntax[][] = [[]];
  for (const node of nodes) {
    if (separators.includes(node.type)) runs.push([]);
    else runs.at(-1)?.push(node);
  }
  return runs;
}

/** The children, less the brackets around them. */
export function inside({ children }: Syntax): Syntax[] {
  return children.filter(({ type }) => type.length > 1 || !'()[]{}'.includes(type));
}

/** The comma-separated runs inside brackets. */
export function commaSeparated(nodes: readonly Syntax[]): Syntax[][] {
  return splitAt(nodes, ',').filter((run) => run.length > 0);
}
