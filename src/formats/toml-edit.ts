import { plainKey } from '../model/settings.ts';
import { lineEndOf } from './lines.ts';
import { parseToml } from './toml.ts';

export interface TomlChange {
  /** Absent for a key at the top of the file. */
  readonly table?: string;
  readonly key: string;
  /** Absent to remove the key. */
  readonly value?: string | readonly string[];
}

/** Sets or removes one key, keeping comments and order. */
export function withTomlChange(text: string, { table, key, value }: TomlChange): string {
  const lineEnd = lineEndOf(text);
  const lines = text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
  const statement = `${table ? JSON.stringify(key) : key} = ${JSON.stringify(value)}`;

  const isHeader = (line: string): boolean => /^\s*\[/.test(line);
  let start = table ? lines.findIndex((line) => plainKey(line.replace(/\s|#.*/g, '')) === `[${table}]`) + 1 : 0;
  if (table && start === 0)
    start = value === undefined ? lines.length : lines.push(...(lines.length > 0 ? [''] : []), `[${table}]`);
  const next = lines.findIndex((line, at) => at >= start && isHeader(line));
  const end = next < 0 ? lines.length : next;

  const at = lines.findIndex((line, index) => index >= start && index < end && plainKey(keyOf(line)) === plainKey(key));
  if (at >= 0) {
    const comment = /\s+#[^"']*$/.exec(lines[at] ?? '')?.[0] ?? '';
    lines.splice(at, linesOfStatement(lines, at), ...(value === undefined ? [] : [statement + comment]));
  } else if (value !== undefined) {
    // A blank line or comment just above the next table belongs to that table.
    const lastUsed =
      next < 0 ? end - 1 : lines.findLastIndex((line, index) => index < end && !/^\s*(?:#|$)/.test(line));
    lines.splice(Math.max(lastUsed + 1, start), 0, statement);
  }
  return lines.map((line) => line + lineEnd).join('');
}

function keyOf(line: string): string {
  return /^\s*["']?([\w.-]+)["']?\s*=/.exec(line)?.[1] ?? '';
}

/** A list may run over several lines; the statement ends where it first parses. */
function linesOfStatement(lines: readonly string[], start: number): number {
  for (let count = 1; start + count <= lines.length; count++) {
    try {
      parseToml(lines.slice(start, start + count).join('\n'), '');
      return count;
    } catch {
      // Not complete yet.
    }
  }
  return 1;
}
