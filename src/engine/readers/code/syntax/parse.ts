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

const ERROR_TYPE = '⚠';

/** Both languages take this for a letter, so an unknown part parses as a name, or as part of one. */
const UNKNOWN_LETTER = 'ǃ';
const MAX_DEPTH = 500;
/** Past this, the rest is left unparsed, so that the start can still be judged within the call's limit. */
const MAX_COST = 16 * 1024 * 1024;

/** Parses any text, recovering from errors. */
export function parse(parser: Parser, code: string): Parsed {
  const run = parser.startParse(code.replaceAll(UNKNOWN, UNKNOWN_LETTER));
  let cost = code.length;
  for (;;) {
    const tree = run.advance();
    if (tree) {
      const converted = convert(tree);
      return run.stoppedAt === null ? { ...converted, cost } : { ...converted, cost, limit: 'it is too long to parse' };
    }
    cost += costOfStep(run);
    if (cost > MAX_COST && run.stoppedAt === null) run.stopAt(run.parsedPos);
  }
}

/** A step takes far longer while the parser tries several readings, or searches for a way past an error. */
function costOfStep(run: PartialParse): number {
  const readings = 'stacks' in run && Array.isArray(run.stacks) ? run.stacks.length : 1;
  const isRecovering = 'recovering' in run && Boolean(run.recovering);
  return readings * readings * COSTS.codeToken + (isRecovering ? COSTS.codeRecovery : 0);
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
