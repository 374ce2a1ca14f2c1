import { parse, TomlError } from 'smol-toml';
import type * as z from 'zod/mini';
import { RULES } from '../../rules/index.ts';
import { withoutBom } from '../../text/bom.ts';
import { UserError } from '../../text/errors.ts';
import { isJsonObject } from '../../text/json.ts';
import { didYouMean } from '../../text/nearest.ts';
import { LEVELS } from '../../text/vocabulary.ts';
import { DEFAULT_SETTINGS } from './defaults.ts';
import { CUSTOM_RULE_KEYS, OTHER_NAMES, type Settings, settingsSchema } from './schema.ts';

const CHOICE_KEYS = ['security_level', 'on_error', 'file_write_mode', 'action'];

/** `fileWriteMode`, `file-write-mode` and `FILE_WRITE_MODE` are all `file_write_mode`. */
export function plainKey(key: string): string {
  return key
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replaceAll('-', '_')
    .toLowerCase();
}

export function plainChoice(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const folded = value.trim().toLowerCase();
  return Object.hasOwn(OTHER_NAMES, folded) ? OTHER_NAMES[folded] : folded;
}

export function parseToml(text: string, file: string): Record<string, unknown> {
  try {
    return parse(withoutBom(text));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new UserError(`${file}, line ${error.line}: ${cause}`);
  }
}

/** Reads a settings file, or throws an error that names the wrong key or value and the nearest right one. */
export function parseSettings(text: string, file: string): Settings {
  const result = settingsSchema().safeParse(normalized(parseToml(text, file)), { reportInput: true });
  const problems = result.success ? problemsOf(result.data) : result.error.issues.flatMap(describeIssue);
  if (!result.success || problems.length > 0) throw new UserError(`${file}: ${problems.join('; ')}`);
  return result.data;
}

function normalized(table: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(table).map(([written, value]) => {
    const key = plainKey(written);
    if (key === 'rules' && isJsonObject(value)) return [key, Object.fromEntries(ruleEntries(value, ''))];
    if (key === 'custom_rules' && Array.isArray(value))
      return [key, value.map((each) => (isJsonObject(each) ? normalized(each) : each))];
    if (key === 'unmasked_kinds' && Array.isArray(value)) return [key, value.map(plainChoice)];
    return [key, CHOICE_KEYS.includes(key) ? plainChoice(value) : value];
  });
  return Object.fromEntries(entries);
}

/** An unquoted `git.discard = "allow"` is a nested table to TOML, and a rule id to its author. */
function ruleEntries(table: Record<string, unknown>, prefix: string): [string, unknown][] {
  return Object.entries(table).flatMap(([key, value]): [string, unknown][] =>
    isJsonObject(value) ? ruleEntries(value, `${prefix}${key}.`) : [[(prefix + key).toLowerCase(), plainChoice(value)]],
  );
}

function describeIssue(issue: z.core.$ZodIssue): string[] {
  const where = issue.path.join('.');
  switch (issue.code) {
    case 'unrecognized_keys': {
      const known = where === '' ? Object.keys(DEFAULT_SETTINGS) : CUSTOM_RULE_KEYS;
      return issue.keys.map((key) => `unknown key "${key}" (${didYouMean(key, known)})`);
    }
    case 'invalid_value': {
      const choices = issue.values.map(String);
      const wrong =
        issue.input === undefined
          ? 'is missing'
          : `cannot be "${issue.input}" (${didYouMean(String(issue.input), choices)})`;
      return [choices.length > 6 ? `${where} ${wrong}` : `${where} ${wrong}. It takes ${choices.join(', ')}`];
    }
    case 'invalid_type':
      return [issue.input === undefined ? `${where} is missing` : `${where} must be of type ${issue.expected}`];
    default:
      return [`${where} must not be empty`];
  }
}

function problemsOf(settings: Settings): string[] {
  const ruleProblems = Object.entries(settings.rules ?? {}).flatMap(([id, action]) => {
    const rule = RULES.find((each) => each.id === id);
    if (!rule)
      return `unknown rule "${id}" (${didYouMean(
        id,
        RULES.map((each) => each.id),
      )})`;
    return rule.severity === 'critical' && action !== 'deny' ? `rule "${id}" is critical, and is always denied` : [];
  });
  const unclear = (settings.custom_rules ?? []).filter(
    ({ program, path }) => (program === undefined) === (path === undefined),
  );
  return [...ruleProblems, ...unclear.map(({ id }) => `custom rule "${id}" needs either a program or a path`)];
}

/** The level that another program's settings state, if it is one of ours. */
export function levelOnly(text: string): Settings {
  const stated = plainChoice(parseToml(text, 'config.toml').security_level);
  const level = LEVELS.find((each) => each === stated);
  return level ? { security_level: level } : {};
}
