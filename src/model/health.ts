import type { Redacted } from './redacted.ts';

export interface Health {
  /** The guard was installed into this harness. */
  readonly managed: boolean;
  /** Why it would not fire; empty when the harness is protected, or not managed. */
  readonly problems: readonly Redacted[];
  /** Files of the guard's own that still work, but are as another version wrote them. */
  readonly outdatedFiles: readonly string[];
}

export function isGuarded({ managed, problems }: Health): boolean {
  return managed && problems.length === 0;
}
