import { displayPath } from '../paths/machine.ts';
import type { ReviewContext } from './context.ts';
import {
  type DeleteFacts,
  describeChange,
  type FileChange,
  type FileEffect,
  type MoveFacts,
  type PermissionFacts,
  type WriteFacts,
} from './file-changes.ts';
import { type Match, matchOperation, type Rule, type RuleText, rule } from './rule.ts';

/** Whether a rule fires. A match in place of `true` also says what would be lost. */
export type FileMatch = boolean | Pick<Match, 'lost' | 'assumesLoss'>;

/** When a rule fires, for each kind of change that it watches. */
export interface FileMatchers {
  readonly delete?: (facts: DeleteFacts) => FileMatch;
  readonly write?: (facts: WriteFacts) => FileMatch;
  readonly move?: (facts: MoveFacts) => FileMatch;
  readonly permissions?: (facts: PermissionFacts) => FileMatch;
}

const FILE_EFFECTS = ['delete', 'write', 'move', 'permissions'] as const;

/** A rule on changes to files. It also fires on the operation of the same id, if there is one. */
export function fileRule(definition: RuleText & { readonly when: FileMatchers }): Rule {
  const { id, when } = definition;
  return rule({
    ...definition,
    on: ['operation', ...FILE_EFFECTS.filter((kind) => kind in when)],
    match(effect, context) {
      if (effect.kind === 'operation') return matchOperation(effect, id);
      const change = changeOf(effect, context);
      const found = change && applyMatchers(when, change);
      if (!found) return undefined;
      const named = { subject: displayPath(effect.target.path, context.machine), target: effect.target };
      return found === true ? named : { ...named, ...found };
    },
  });
}

const described = new WeakMap<FileEffect, FileChange | undefined>();

/** An effect belongs to one review, so all rules share one description of it. */
function changeOf(effect: FileEffect, context: ReviewContext): FileChange | undefined {
  if (!described.has(effect)) described.set(effect, describeChange(effect, context));
  return described.get(effect);
}

function applyMatchers(when: FileMatchers, change: FileChange): FileMatch | undefined {
  switch (change.kind) {
    case 'delete':
      return when.delete?.(change);
    case 'write':
      return when.write?.(change);
    case 'move':
      return when.move?.(change);
    case 'permissions':
      return when.permissions?.(change);
  }
}
