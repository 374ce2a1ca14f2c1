import { withoutBom } from './bom.ts';

/** One setting, under git's own name for it: `section.key` or `section.subsection.key`. */
export interface GitSetting {
  readonly name: string;
  readonly value: string;
}

/** `[section]` or `[section "subsection"]`. */
const HEADER = /^\s*\[([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\s*\]/;
const ASSIGNMENT = /^\s*([\w-]+)\s*=(.*)/s;
/** An escape, a quote, a run of blanks, or any one other character. */
const VALUE_PART = /\\.|"|\s+|./gs;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', b: '\b' };

/** Reads the settings of one file, in order, without following its includes. https://git-scm.com/docs/git-config#_syntax */
export function parseGitConfig(text: string): GitSetting[] {
  const lines = withoutBom(text)
    .replace(/\\\r?\n/g, '')
    .split(/\r?\n/);
  const settings: GitSetting[] = [];
  let section = '';
  for (const line of lines) {
    const [header = '', name, subsection] = HEADER.exec(line) ?? [];
    // Only a subsection's case counts.
    if (name) section = name.toLowerCase() + (subsection === undefined ? '' : `.${subsection.replace(/\\(.)/g, '$1')}`);
    const [, key, value = ''] = ASSIGNMENT.exec(line.slice(header.length)) ?? [];
    if (key) settings.push({ name: `${section}.${key.toLowerCase()}`, value: plainValue(value) });
  }
  return settings;
}

/** Takes out quotes, escapes, a comment and the blanks at either end. */
function plainValue(written: string): string {
  let value = '';
  let blanks = '';
  let isQuoted = false;
  for (const [part] of written.trimStart().matchAll(VALUE_PART)) {
    if (!isQuoted && (part === '#' || part === ';')) break;
    if (!isQuoted && part.trim() === '') {
      blanks = part;
      continue;
    }
    value += blanks;
    blanks = '';
    if (part === '"') isQuoted = !isQuoted;
    else value += part.startsWith('\\') ? (ESCAPES[part.slice(1)] ?? part.slice(1)) : part;
  }
  return value;
}
