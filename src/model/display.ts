/** Control characters, line separators, and the marks that reorder or hide text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;
const NAMED: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\0': '…' };

/** Makes text safe to show on one line: whatever could move the cursor or start a new field is spelled out. */
export function printable(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return text.replace(UNPRINTABLE, (found) => NAMED[found] ?? `\\u{${found.codePointAt(0)?.toString(16)}}`);
}

/** Cuts text to a length, never through a character. */
export function shortened<Text extends string>(text: Text, length: number): Text {
  if (text.length <= length) return text;
  // What is left of a redacted text is still redacted.
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` as Text;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** JSON that is safe to show: it also escapes the characters that JSON allows and a terminal would act on. */
export function inertJson(value: unknown, indent?: number): string {
  const escaped = (found: string): string => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped);
}
