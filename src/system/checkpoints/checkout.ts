import { readdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { withHome } from '../../engine/paths/tilde.ts';
import type { Checkout, Stash } from '../../model/checkpoint.ts';
import { GIT_MODES } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { withoutFilters } from '../git.ts';
import { stampOf } from './file-states.ts';
import { intendedEntries } from './intent-to-add.ts';
import type { RepositoryReader } from './repository-reader.ts';
import { STASH_QUERY, stashesIn, TIPS_QUERY } from './repository-reader.ts';
import { readSparseCheckout } from './sparse-checkout.ts';

const STATUS_QUERY = [
  'status',
  '--porcelain=v2',
  '-z',
  '--branch',
  '--no-ahead-behind',
  '--no-renames',
  '--untracked-files=normal',
  '--ignored=matching',
  // Anything less would start a git in each submodule, with that one's filters.
  '--ignore-submodules=dirty',
];

/** In `ls-files -v --stage`, a small letter marks `assume-unchanged` and an `S` marks `skip-worktree`. */
const UNUSUAL_ENTRY = /(?:^|\0)(?:([a-zS]) (\d+)|[A-Z] (160000)) (\w+) \d\t([^\0]+)/g;
const INCLUDE_KEY = /^include(?:if\..*)?\.path$/s;
const SWITCHED_OFF = ['false', 'no', 'off', '0'];

export interface CheckoutSources {
  readonly reader: RepositoryReader;
  /** The folder that linked worktrees share. */
  readonly commonFolder: string;
  readonly userHome: string;
  /** The last reading of the same checkout. */
  readonly earlier?: Checkout;
  /** Saves a pack, and returns its name. */
  keepPack(pack: Buffer): string | undefined;
}

/** Asks git for the status, and for the rest only when the files behind it have changed. Undefined if git fails. */
export function readCheckout(sources: CheckoutSources): Checkout | undefined {
  const { reader } = sources;
  const config = configOf(sources);
  const settings = config && withoutFilters(config.filters);
  const status = settings && reader.text(STATUS_QUERY, { settings });
  if (!config || status === undefined) return undefined;
  const index = indexOf(sources, config.isSparse);
  const refs = refsOf(sources);
  const sparse = config.isSparse
    ? attempt(() => readSparseCheckout(reader.place.gitFolder, config.isCone === true))
    : null;
  return index && refs && { ...reader.place, status, sparse, config, index, refs };
}

function isCurrent<Memo extends { readonly stamp?: string }>(
  memo: Memo | undefined,
  stamp: string | undefined,
): memo is Memo {
  return stamp !== undefined && memo?.stamp === stamp;
}

function configOf({ reader, commonFolder, userHome, earlier }: CheckoutSources): Checkout['config'] | undefined {
  const { top, gitFolder } = reader.place;
  // An include can depend on the branch.
  const usualFiles = [
    `${commonFolder}/config`,
    `${gitFolder}/config.worktree`,
    `${gitFolder}/HEAD`,
    `${userHome}/.gitconfig`,
    `${userHome}/.config/git/config`,
  ];
  const filesBefore = earlier?.config.files ?? usualFiles;
  const stampBefore = stampOf(filesBefore);
  if (isCurrent(earlier?.config, stampBefore)) return earlier.config;

  const fields = reader.text(['config', '--null', '--show-origin', '--list'])?.split('\0');
  if (!fields) return undefined;
  const files = new Set(usualFiles);
  const filters = new Set<string>();
  let isSparse = false;
  let isCone = false;
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [origin = '', setting = ''] = fields.slice(at, at + 2);
    const [key = '', value = 'true'] = setting.split('\n');
    if (!origin.startsWith('file:')) continue;
    const file = resolve(top, origin.slice('file:'.length));
    files.add(file);
    if (INCLUDE_KEY.test(key)) files.add(resolve(dirname(file), withHome(value, userHome)));
    if (key.startsWith('filter.')) filters.add(key);
    if (key === 'core.sparsecheckout') isSparse = !SWITCHED_OFF.includes(value.toLowerCase());
    if (key === 'core.sparsecheckoutcone') isCone = !SWITCHED_OFF.includes(value.toLowerCase());
  }
  // A file that changed while git read it must be read again next time.
  const stamp = stampOf(filesBefore) === stampBefore ? stampOf([...files]) : undefined;
  return { stamp, files: [...files], filters: [...filters], isSparse, isCone };
}

function indexOf({ reader, earlier }: CheckoutSources, isSparse: boolean): Checkout['index'] | undefined {
  const stamp = stampOf([`${reader.place.gitFolder}/index`]);
  if (isCurrent(earlier?.index, stamp)) return earlier.index;
  const listing = reader.text(['ls-files', '-v', '--stage', '-z']);
  if (listing === undefined) return undefined;
  const intended = intendedEntries(listing, (args) => reader.text(args));
  if (!intended) return undefined;
  const index: Checkout['index'] = { stamp, overlooked: [], submodules: [], intended };
  for (const [, mark, markedMode, submoduleMode, blob = '', path = ''] of listing.matchAll(UNUSUAL_ENTRY)) {
    const gitMode = markedMode ?? submoduleMode ?? '';
    if (gitMode === GIT_MODES.submodule) index.submodules.push(path);
    // A sparse checkout marks all that it leaves out, and git itself notices when such a file appears.
    else if (!(isSparse && mark === 'S')) index.overlooked.push({ path, gitMode, blob });
  }
  return index;
}

function refsOf(sources: CheckoutSources): Checkout['refs'] | undefined {
  const { reader, commonFolder, earlier } = sources;
  // Git changes a ref by renaming a file, which shows in the time of its folder.
  const folders = ['refs/heads', 'refs/tags'].flatMap((name) => foldersAt(`${commonFolder}/${name}`));
  const others = ['refs', 'packed-refs', 'logs/refs/stash', 'reftable/tables.list'].map(
    (name) => `${commonFolder}/${name}`,
  );
  const stamp = stampOf([...folders, ...others]);
  if (isCurrent(earlier?.refs, stamp)) return earlier.refs;
  const tips = reader.text(TIPS_QUERY);
  if (tips === undefined) return undefined;
  const listed = tips.includes(' refs/stash\n') ? stashesIn(reader.text(STASH_QUERY) ?? '') : [];
  return { stamp, tips, stashes: listed.map((stash) => packed(stash, sources)) };
}

/** A dropped stash is in no reflog, so it is packed while it is still there. */
function packed(stash: Stash, { reader, earlier, keepPack }: CheckoutSources): Stash {
  const known = earlier?.refs.stashes.find(({ commit }) => commit === stash.commit)?.pack;
  const made = known ? undefined : reader.pack(['--not', '--branches', '--tags', '--remotes'], [stash.commit]);
  return { ...stash, pack: known ?? (made && keepPack(made.bytes)) };
}

function foldersAt(folder: string): string[] {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return [
    folder,
    ...entries.filter((entry) => entry.isDirectory()).flatMap(({ name }) => foldersAt(`${folder}/${name}`)),
  ];
}
