import type { Invocation } from '../../interpreter/invocation.ts';
import { literal, originOf, type Value } from '../../interpreter/value.ts';
import { discard, selectionOf } from './discards.ts';

/** Applying `git diff` in reverse throws the edits away, unless the call has kept the patch in a file. */
export function followReversedEdits(invocation: Invocation, patch: Value, { reverses }: { reverses: boolean }): void {
  const kind = reverses ? 'edits' : 'undone-edits';
  const origin = originOf(patch, kind);
  if (!origin) return;
  const { analysis } = invocation;
  analysis.spend(analysis.effects.length);
  if (analysis.effects.some((effect) => effect.kind === 'write' && originOf(effect.content, kind))) return;
  const paths = origin.name.split('\n').filter(Boolean).map(literal);
  discard(invocation, { what: 'edits', ...selectionOf(invocation, paths), staged: false, how: 'overlay' });
}
