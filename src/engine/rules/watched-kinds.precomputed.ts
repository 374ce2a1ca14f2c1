import type { Effect } from '../interpreter/effect.ts';
import { RULES } from './families.ts';

/** The kinds of effect that some rule is about. For a call with none of them, a hook builds no rule. */
export const WATCHED_KINDS: readonly Effect['kind'][] = [...new Set(RULES.flatMap(({ on }) => on))];
