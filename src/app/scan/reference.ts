import { UserError } from '../../model/errors.ts';
import { ECOSYSTEMS } from '../../scanner/packages.ts';
import { COMPONENTS, PROFILES, SCAN_SEVERITIES, type ScanRule } from '../../scanner/rule.ts';
import { SCAN_RULES } from '../../scanner/rules.ts';

/** The values that a request's options can have. */
export const SCAN_CHOICES = {
  profile: PROFILES,
  failOnSeverity: ['none', ...SCAN_SEVERITIES],
  // Callers of the Python scanner may ask for `apps`, which no rule is about.
  component: ['all', 'apps', ...COMPONENTS],
  ecosystem: ECOSYSTEMS,
} as const;

/** Every rule, or the one with the given id in any case. */
export function listScanRules(id?: string): readonly ScanRule[] {
  if (id === undefined) return SCAN_RULES;
  const rule = SCAN_RULES.find((each) => each.id === id.toUpperCase());
  if (!rule) throw new UserError(`No rule has the id "${id}". --list-rules lists them.`, 'usage');
  return [rule];
}
