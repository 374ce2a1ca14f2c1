import { isatty } from 'node:tty';
import { styleText } from 'node:util';
import { writeAll } from '../hook/stdio.ts';
import { inertJson, printable, shortened } from '../model/display.ts';
import { messageOf } from '../model/errors.ts';
import { now } from '../system/clock.ts';

type Style = Parameters<typeof styleText>[0];

const ACTION_STYLES: Readonly<Record<string, Style>> = { allow: 'green', warn: 'yellow', ask: 'magenta', deny: 'red' };

function isTerminal(): boolean {
  return isatty(1);
}

export function styled(style: Style, text: string): string {
  return isTerminal() && !process.env.NO_COLOR ? styleText(style, text) : text;
}

export function styledAction(text: string): string {
  const style = ACTION_STYLES[text.trim()];
  return style ? styled(style, text) : text;
}

/** Prints lines that are safe already. Text from a call or a config goes through `printable` first. */
export function print(...lines: string[]): void {
  writeAll(1, `${lines.join('\n')}\n`);
}

export function warn(text: string): void {
  writeAll(2, `hol-guard: ${printable(text)}\n`);
}

export function printJson(value: object): void {
  print(inertJson({ generated_at: now(), ...value }, 2));
}

/** Prints aligned columns. In a terminal, the last column is cut to fit. */
export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  const cells = [header, ...rows].map((row) => row.map(printable));
  const widths = header
    .slice(0, -1)
    .map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const used = widths.reduce((sum, width) => sum + width + 2, 0);
  const room = isTerminal() ? Math.max(process.stdout.columns - used, 30) : 200;
  const lines = cells.map((row) =>
    row
      .map((cell, column) =>
        column < widths.length ? styledAction(cell.padEnd(widths[column] ?? 0)) : shortened(cell, room),
      )
      .join('  ')
      .trimEnd(),
  );
  print([styled('bold', lines[0] ?? ''), ...lines.slice(1)].join('\n'));
}

/** Prints `Name  value` lines, leaving out those with no value. */
export function printFields(fields: Readonly<Record<string, string | undefined>>): void {
  const present = Object.entries(fields).filter(([, value]) => value);
  const width = Math.max(...present.map(([name]) => name.length));
  print(
    ...present.map(([name, value = '']) => `${styled('dim', name.padEnd(width))}  ${styledAction(printable(value))}`),
  );
}

export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

/** Such an error quotes the arguments, which may have been pasted from a call. */
export function printUsageError(text: string): void {
  writeAll(2, `${printable(text.trimEnd().replace('\n(Did you mean', ' (Did you mean'))}\n`);
}

/** For a detail that a command can do without: a failure to get it is a warning. */
export function orWarn<T>(get: () => T): T | undefined {
  try {
    return get();
  } catch (error) {
    warn(messageOf(error));
    return undefined;
  }
}

export function printProgress(line: string): void {
  writeAll(2, `${line}\n`);
}
