import { call, member, type Node, sequence, text } from './tree.ts';

/** The method that narrows a listing to a pattern. No code can name it. */
export const NARROW = 'narrowed to';

export interface Guard {
  readonly variable: Node;
  /** The names that pass the test. */
  readonly pattern: string;
}

/** Recognises a test of a file's name: `name.endswith('.log')`, `name == 'dist'` or `path.suffix == '.log'`. */
export function guardOf(condition: Node): Guard | undefined {
  if (condition.kind === 'return') return guardOf(condition.value);
  if (condition.kind === 'operation' && condition.operator === '&&')
    return guardOf(condition.left) ?? guardOf(condition.right);
  if (condition.kind === 'operation' && condition.operator === '==' && condition.right.kind === 'text')
    return guardOn(condition.left, condition.right.text);
  if (condition.kind !== 'call' || condition.callee.kind !== 'member') return undefined;
  const { owner, key } = condition.callee;
  const affix = condition.args[0]?.value;
  if (key.kind !== 'text' || affix?.kind !== 'text') return undefined;
  if (key.text.toLowerCase() === 'endswith') return guardOn(owner, `*${affix.text}`);
  return key.text.toLowerCase() === 'startswith' ? guardOn(owner, `${affix.text}*`) : undefined;
}

function guardOn(subject: Node, pattern: string): Guard | undefined {
  if (pattern.includes('/')) return undefined;
  if (subject.kind === 'name') return { variable: subject, pattern };
  if (subject.kind !== 'member' || subject.owner.kind !== 'name' || subject.key.kind !== 'text') return undefined;
  if (subject.key.text === 'suffix') return { variable: subject.owner, pattern: `*${pattern}` };
  return subject.key.text === 'name' ? { variable: subject.owner, pattern } : undefined;
}

/** A body that runs only if a condition holds, and so sees only the names that pass it. */
export function guarded(condition: Node | undefined, body: Node): Node {
  const guard = condition && guardOf(condition);
  if (!guard) return body;
  const value = call(member(guard.variable, NARROW), text(guard.pattern));
  return sequence([{ kind: 'assign', target: guard.variable, value, reach: 'declared', onlyNarrows: true }, body]);
}
