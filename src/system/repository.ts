import { join } from 'node:path';
import { gitFoldersOf } from '../engine/paths/git-layout.ts';
import type { GitSetting } from '../formats/git-config.ts';
import { parseGitConfig } from '../formats/git-config.ts';
import type { LocalDisk } from './disk.ts';

/** `scheme://`, then all up to the last `@`, since people paste passwords with a `/` or an `@` in them. */
const URL_LOGIN = /^([\w+.:-]+:\/\/).*@/s;
/** The `user@` of `user@host:path`. */
const SCP_LOGIN = /^[^/]*@(?=[^/]*:)/;
/** A repository that keeps its refs in a table has this in `HEAD`, for old versions of git. */
const PLACEHOLDER_BRANCH = '.invalid';

export interface RepositoryIdentity {
  readonly remote?: string;
  readonly branch?: string;
}

/** A checkout's branch, and that branch's remote, else `origin`, else the first. It reads git's files, as every call asks. */
export function identityOf(top: string, disk: LocalDisk): RepositoryIdentity {
  const { own, common } = gitFoldersOf(top, disk);
  const named = /^ref: refs\/heads\/(.+)/.exec(disk.readText(join(own, 'HEAD')) ?? '')?.[1];
  const branch = named === PLACEHOLDER_BRANCH ? undefined : named;

  const settings = parseGitConfig(disk.readText(join(common, 'config')) ?? '');
  const upstream = settings.findLast(({ name }) => name === `branch.${branch}.remote`)?.value;
  const urls = settings.filter(({ name }) => name.startsWith('remote.') && name.endsWith('.url'));
  const urlOf = (remote: string | undefined): GitSetting | undefined =>
    urls.find(({ name }) => name === `remote.${remote}.url`);
  const url = urlOf(upstream) ?? urlOf('origin') ?? urls[0];
  return { remote: url && withoutCredentials(url.value), branch };
}

/** A user name goes too, since a token can stand in its place; so does a query, which can hold one. */
function withoutCredentials(remote: string): string {
  return remote.includes('://')
    ? remote.replace(URL_LOGIN, '$1').replace(/[?#].*/s, '')
    : remote.replace(SCP_LOGIN, '');
}
