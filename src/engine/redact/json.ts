import type { Redactor } from './redactor.ts';
import { isSecretName } from './secret-names.ts';

/** The strings that sit at one place in a value's shape, joined as lines. */
interface Column {
  text: string;
  readonly cells: { readonly start: number; readonly end: number }[];
  masked?: string[];
}

/**
 * Masks every string in a JSON value and keeps its shape. If nothing is masked, the same value comes back.
 * Throws if the strings together are longer than `maxLength`.
 */
export function redactJson<T>(redactor: Redactor, value: T, maxLength = Number.POSITIVE_INFINITY): T {
  // Reading a list's strings as consecutive lines finds a private key that is split over them.
  const columns = new Map<string, Column>();
  mapStrings(value, '', (text, place) => {
    const column = columns.get(place) ?? { text: '', cells: [] };
    const name = place.slice(place.lastIndexOf('\0') + 1);
    const [opening, closing] = isFieldOfSecrets(name) ? [`${name}: "`, '"'] : ['', ''];
    const start = column.text.length + opening.length;
    column.cells.push({ start, end: start + text.length });
    column.text += `${opening}${text}${closing}\n`;
    columns.set(place, column);
    return text;
  });

  const length = [...columns.values()].reduce((sum, { text }) => sum + text.length, 0);
  if (length > maxLength) throw new RangeError(`there are more than ${maxLength} characters to mask`);
  const changed = [...columns.values()].filter((column) => maskColumn(redactor, column));
  return changed.length === 0
    ? value
    : (mapStrings(value, '', (text, place) => columns.get(place)?.masked?.pop() ?? text) as T);
}

function isFieldOfSecrets(name: string): boolean {
  const folded = name.toLowerCase();
  const mayBe = ['pass', 'pwd', 'secret', 'token', 'key', 'credential'].some((word) => folded.includes(word));
  return (
    folded === 'authorization' ||
    ['密', '令'].some((character) => name.includes(character)) ||
    (mayBe && isSecretName(name))
  );
}

/** Returns true if anything was masked. The masked cells are stored last first. */
function maskColumn(redactor: Redactor, column: Column): boolean {
  const spans = redactor.spans(column.text);
  if (spans.length === 0) return false;
  let first = 0;
  const masked = column.cells.map(({ start, end }) => {
    while ((spans[first]?.end ?? end + 1) <= start) first++;
    let last = first;
    while ((spans[last]?.start ?? end) < end) last++;
    return redactor.masked(column.text, spans.slice(first, last), start, end);
  });
  column.masked = masked.reverse();
  return true;
}

/** Rebuilds a value with each string changed. `place` names the keys that lead to it, without list positions. */
export function mapStrings(value: unknown, place: string, change: (text: string, place: string) => string): unknown {
  if (typeof value === 'string') return isEncodedMedia(value, place) ? value : change(value, place);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, place, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapStrings(item, `${place}\0${key}`, change)]),
  );
}

/** A chance match inside an image would break it. */
function isEncodedMedia(text: string, place: string): boolean {
  const isMediaField = place.endsWith('\0data') || place.endsWith('\0base64') || place.endsWith('\0blob');
  return isMediaField && text.length > 1000 && !/[^A-Za-z0-9+/=]/.test(text);
}
