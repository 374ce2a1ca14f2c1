import { UserError } from './errors.ts';

const SHORT_ID_LENGTH = 8;
const SHORT_COMMIT_LENGTH = 7;

/** As much of an id as is shown. Any unique start of one will do. */
export function shortId(id: string): string {
  return id.slice(0, SHORT_ID_LENGTH);
}

/** The one item whose id starts with what the user typed, if there is one. Throws if there are several. */
export function findByIdPrefix<Item extends { readonly id: string }>(
  items: readonly Item[],
  prefix: string,
  noun: string,
): Item | undefined {
  const [item, another] = prefix === '' ? [] : items.filter(({ id }) => id.startsWith(prefix.toLowerCase()));
  if (another) throw new UserError(`More than one ${noun} starts with "${prefix}". Give more of the id.`, 'usage');
  return item;
}

/** The same, where there must be one. */
export function byIdPrefix<Item extends { readonly id: string }>(
  items: readonly Item[],
  prefix: string,
  noun: string,
): Item {
  const item = findByIdPrefix(items, prefix, noun);
  if (!item) throw new UserError(`No ${noun} has the id "${prefix}".`, 'not-found');
  return item;
}

/** As git shows a commit. */
export function shortCommit(commit: string): string {
  return commit.slice(0, SHORT_COMMIT_LENGTH);
}
