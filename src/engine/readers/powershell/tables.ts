import type { Value } from '../../interpreter/value.ts';
import { withOrigin } from '../../interpreter/value.ts';
import type { Data } from './data.ts';
import { opaque, textOf } from './data.ts';

/** Bounds on what is kept of a hash table or object, so that building one costs little each time. */
const MAX_FIELDS_KEPT = 100;
const MAX_FIELDS_TRACED = 1000;
const MAX_FIELD_TEXT = 100;

/** A hash table from its entries, by lower-case key. */
export function tableOf(entries: readonly (readonly [string, Data])[]): Data {
  const settings = entries.map(([key, data]) => `${key}=${textOf(data).text.slice(0, MAX_FIELD_TEXT)}`);
  const contents = entries.slice(0, MAX_FIELDS_TRACED).map(([, data]) => data);
  return { values: [describedBy(settings.join(' '), contents)], fields: new Map(entries) };
}

/** A table or object after one of its fields is set. */
export function withField(owner: Data, key: string, data: Data): Data {
  const kept = [...(owner.fields ?? [])].slice(-MAX_FIELDS_KEPT);
  const value = describedBy(`${key}=${textOf(data).text}`, [owner, data]);
  return { ...owner, values: [value], fields: new Map(kept).set(key, data) };
}

/** An object may be written out later, as settings are, so what was set in it is kept with its unknown text. */
function describedBy(settings: string, contents: readonly Data[]): Value {
  return withOrigin(textOf(opaque(...contents)), { kind: 'edit-script', name: settings });
}
