import { entriesOf } from '../model/json.ts';
import { GUARD_NAME, type SettingSwitch } from './entry.ts';

/** True for a value of a variable that turns its switch on. */
export function isSwitchedOn(value: string | undefined): boolean {
  return value !== undefined && !['', '0', 'false'].includes(value);
}

/** The source of a regular expression for one of a switch's keys. */
export function keyPattern(key: string): string {
  return key.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[\\w-]*');
}

/** The values that a path of keys leads to: at most one, unless a key has a wildcard. */
export function valuesAt(settings: unknown, keys: readonly string[]): unknown[] {
  let values = [settings];
  for (const key of keys) {
    const pattern = new RegExp(`^${keyPattern(key)}$`);
    values = values
      .flatMap(entriesOf)
      .filter(([name]) => pattern.test(name))
      .map(([, value]) => value);
  }
  return values;
}

/** True when parsed settings switch the guard off in this way. */
export function isSetIn(settings: unknown, { key, offWhen }: SettingSwitch): boolean {
  return valuesAt(settings, key).some((value) => meets(value, offWhen));
}

function meets(value: unknown, condition: SettingSwitch['offWhen']): boolean {
  const list: readonly unknown[] = Array.isArray(value) ? value : [value];
  switch (condition) {
    case 'true':
      return value === true || value === 1 || (typeof value === 'string' && isSwitchedOn(value));
    case 'false':
      return value === false;
    case 'lists-guard':
      return list.includes(GUARD_NAME);
    case 'omits-guard':
      return Array.isArray(value) && list.length > 0 && !list.includes(GUARD_NAME);
    case 'lists-exclusion':
      return list.some((pattern) => typeof pattern === 'string' && pattern.startsWith('!'));
  }
}
