import { parseIfJson } from '../../formats/json.ts';
import { linesOf } from '../../formats/lines.ts';

/** Paths as the lines of a note. Each is JSON, since a path may hold a line break. */
export function pathLines(paths: readonly string[]): string {
  return linesOf(paths.map((path) => JSON.stringify(path)));
}

export function pathsOnLines(lines: readonly string[]): string[] {
  return lines.map(parseIfJson).filter((path) => typeof path === 'string');
}
