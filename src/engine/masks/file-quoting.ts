import { eachOccurrence, lineBefore } from '../redact/text-search.ts';

/** How a value stands in a file: in a URL's login, in quotes of one kind, or without any. */
type Setting = 'url' | "'" | '"' | 'bare';

const LOOK_BEHIND = 500;
const BEFORE_URL_PASSWORD = /:\/\/[^\s/@]*:$/;
/** The values that mean the same in each setting, to a shell, dotenv, YAML, TOML and JSON. */
const SAFE_VALUES: Readonly<Record<Setting, RegExp>> = {
  url: /^[\w.~-]+$/,
  bare: /^[\w.+/=@:-]+$/,
  "'": /^[^'\\]+$/,
  '"': /^[^"\\$`]+$/,
};

/** A value that would be misread where it is put. */
export interface Misquoting {
  /** The quote that would do, if one would. */
  readonly quote?: string;
}

/** The model cannot see which characters a value has, so its quoting is checked against the files that hold it today. */
export function misquotingOf(value: string, result: string, holders: readonly string[]): Misquoting | undefined {
  const today = holders.flatMap((text) => settingsOf(value, text));
  const isEncoded = value.includes('%') && today.length > 0 && today.every((setting) => setting === 'url');
  const fits = (setting: Setting): boolean =>
    today.includes(setting) || (!isEncoded && SAFE_VALUES[setting].test(value));
  const wrong = settingsOf(value, result).find((setting) => !fits(setting));
  return wrong && { quote: wrong === 'url' ? undefined : (["'", '"'] as const).find(fits) };
}

function settingsOf(value: string, text: string): Setting[] {
  const settings: Setting[] = [];
  eachOccurrence(text, value, (at) => settings.push(settingAfter(lineBefore(text, at, LOOK_BEHIND))));
  return settings;
}

function settingAfter(before: string): Setting {
  if (BEFORE_URL_PASSWORD.test(before)) return 'url';
  const unclosed = before.replace(/"(?:[^"\\]|\\.)*"|'[^']*'|(["']).*/g, '$1').at(-1);
  return unclosed === '"' || unclosed === "'" ? unclosed : 'bare';
}
