import { join } from 'node:path';
import { isSeq, type YAMLSeq } from 'yaml';
import { lineEndOf } from '../../../formats/lines.ts';
import { parseYaml } from '../../../formats/yaml-config.ts';
import { UserError } from '../../../model/errors.ts';
import type { UserSite } from '../../harness.ts';

/** The rows that the two installs add. dsh will not start with an id twice, and the upstream plugin has `hol-guard`. */
export const HOME_ROW = 'hol-guard-home';
export const BUNDLE_ROW = 'hol-guard-bundle';

export interface Row {
  readonly id?: string;
  readonly name?: string;
  readonly disabled?: unknown;
  readonly config?: Readonly<Record<string, unknown>>;
  readonly insert?: readonly Row[];
}

export function dshHome(userHome: string): string {
  return process.env.DSH_HOME || join(userHome, '.dsh');
}

function parse(text: string, path: string): { list?: YAMLSeq.Parsed; rows: Row[] } {
  const document = parseYaml(text, path);
  const rows = document.toJS() ?? [];
  if (!Array.isArray(rows)) throw new UserError(`${path} must hold a list of rows`);
  return { list: isSeq(document.contents) ? document.contents : undefined, rows: rows.map(Object) };
}

/** Every row of a patch file, the inserted ones too. */
export function rowsOf(text: string, path: string): Row[] {
  return parse(text, path).rows.flatMap((row) => (Array.isArray(row.insert) ? row.insert.map(Object) : row));
}

function isOurs({ insert }: Row): boolean {
  return insert?.length === 1 && insert[0]?.id === HOME_ROW;
}

/** Adds the row as text, so that nothing else in the file changes. */
export function withRow(existing: string, path: string, module: string): string {
  if (rowsOf(existing, path).some(({ id, name }) => id === HOME_ROW && name === module)) return existing;
  const text = withoutRow(existing, path);
  const row = `{ insert: [{ id: ${HOME_ROW}, name: ${JSON.stringify(module)} }] }`;
  const lineEnd = lineEndOf(text);
  const { list } = parse(text, path);
  const endsLine = (part: string): string => (/(?:^\ufeff?|\n)$/.test(part) ? part : part + lineEnd);
  if (!list) return `${endsLine(text)}- ${row}${lineEnd}`;

  const [start, end] = list.range;
  if (list.items.length === 0) return `${text.slice(0, start)}- ${row}${text.slice(end)}`;
  if (list.flow) return `${text.slice(0, start + 1)}${row}, ${text.slice(start + 1)}`;
  // It goes first, because a row that configures it must come later.
  const indent = text.slice(text.lastIndexOf('\n', start) + 1, start).replace('\ufeff', '');
  return `${text.slice(0, start)}- ${row}${lineEnd}${indent}${text.slice(start)}`;
}

export function withoutRow(text: string, path: string): string {
  const { list, rows } = parse(text, path);
  const item = list?.items[rows.findIndex(isOurs)];
  if (!list || !item) {
    if (rowsOf(text, path).some(({ id, name }) => id === HOME_ROW && name !== undefined))
      throw new UserError(`${path} inserts ${HOME_ROW} together with other rows. Remove it there by hand.`);
    return text;
  }
  const [start, end] = item.range;
  if (list.flow) return text.slice(0, start) + text.slice(end).replace(/^\s*, ?/, '');
  const dash = text.lastIndexOf('-', start - 1);
  if (rows.length === 1) return `${text.slice(0, dash)}[]${text.slice(end - Number(text[end - 1] === '\n'))}`;
  const lineStart = Math.max(text.lastIndexOf('\n', dash) + 1, Number(text.startsWith('\ufeff')));
  return text.slice(0, lineStart) + text.slice(end).replace(/^[ \t]*\r?\n/, '');
}

/** dsh's own settings, which can switch the plugin off. */
export function dshSettingsPaths({ home }: UserSite): string[] {
  return ['cordis.patch.yml', 'settings.yaml', 'profiles'].map((name) => join(dshHome(home), name));
}
