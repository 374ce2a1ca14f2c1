import type { Options } from '../interpreter/options.ts';
import type { Value } from '../interpreter/value.ts';
import { hasWildcard, matchesWildcard } from '../paths/glob.ts';
import { words } from '../word-lists.ts';

/** One word of a key: any of the patterns, or `...` for any number of words. */
type KeyWord = readonly string[] | 'any-words';

/** A key of a table of verbs, parsed. */
export interface VerbKey {
  readonly verbs: readonly KeyWord[];
  /** Each is a list of flags, of which one must be on. */
  readonly flags: readonly string[];
}

/** No tool has verbs this far along its command line. */
const MAX_VERB_POSITION = 24;

export function parseVerbKey(key: string): VerbKey {
  const parts = words(key);
  const isFlag = (part: string): boolean => part.startsWith('-');
  return {
    verbs: parts.filter((part) => !isFlag(part)).map((part) => (part === '...' ? 'any-words' : part.split('|'))),
    flags: parts.filter(isFlag).map((part) => part.replaceAll('|', ' ')),
  };
}

/**
 * The operands that are left after a key's verbs; undefined if the command line does not match the key. With
 * `skipsDoubtful`, an operand that may be an unknown option's value can be passed over.
 */
export function operandsAfter(
  { verbs, flags }: VerbKey,
  options: Options,
  isFinal: (word: string) => boolean,
  { skipsDoubtful = false } = {},
): Value[] | undefined {
  const visited = new Set<number>();
  /** Returns the index after the last operand matched. */
  const match = (verbAt: number, operandAt: number): number | undefined => {
    const wanted = verbs[verbAt];
    if (!wanted) return operandAt;
    const operand = options.operands[operandAt]?.text.toLowerCase();
    if (operand === undefined || operandAt > MAX_VERB_POSITION) return undefined;
    // Skipping leads to one place in many ways, and a second visit would fail as the first did.
    const place = verbAt * (MAX_VERB_POSITION + 1) + operandAt;
    if (visited.has(place)) return undefined;
    visited.add(place);
    const mayBeValue = skipsDoubtful && options.doubtful.has(operandAt);

    if (wanted === 'any-words') {
      const maySkip = mayBeValue || !isFinal(operand);
      return match(verbAt + 1, operandAt) ?? (maySkip ? match(verbAt, operandAt + 1) : undefined);
    }
    const isMatch = wanted.some((choice) =>
      hasWildcard(choice) ? matchesWildcard(choice, operand) : choice === operand,
    );
    const end = isMatch ? match(verbAt + 1, operandAt + 1) : undefined;
    return end ?? (mayBeValue ? match(verbAt, operandAt + 1) : undefined);
  };
  const end = match(0, 0);
  return end !== undefined && flags.every((flag) => options.has(flag)) ? options.operands.slice(end) : undefined;
}
