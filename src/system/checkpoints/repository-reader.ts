import { linesOf } from '../../formats/lines.ts';
import type { Environment } from '../../model/caller.ts';
import type { Checkout } from '../../model/checkpoint.ts';
import { MAX_CALL_BYTES } from '../../model/checkpoint.ts';
import { attempt } from '../../model/errors.ts';
import { decodePath } from '../byte-paths.ts';
import type { Git, SpawnOptions } from '../git.ts';
import { statsAt } from './file-states.ts';

export type CheckoutPlace = Pick<Checkout, 'top' | 'gitFolder'>;

export const TIPS_QUERY = [
  'for-each-ref',
  '--format=%(objectname) %(refname)',
  'refs/heads',
  'refs/tags',
  'refs/stash',
];
export const STASH_QUERY = ['log', '--walk-reflogs', '--format=%H %gs', 'refs/stash', '--'];

/** Names both folders, so that git never takes a repository further up. The working tree may be gone or replaced. */
export function addressOf({ top, gitFolder }: CheckoutPlace): { folder: string; env: Environment } {
  const folder = attempt(() => statsAt(top))?.isDirectory() ? top : gitFolder;
  return { folder, env: { GIT_DIR: gitFolder, GIT_WORK_TREE: folder } };
}

/** Reads one repository for a checkpoint, and writes nothing into it. Each answer is undefined if git fails or is late. */
export class RepositoryReader {
  constructor(
    private readonly git: Git,
    readonly place: CheckoutPlace,
    private readonly deadline: number,
  ) {}

  bytes(args: readonly string[], options: Pick<SpawnOptions, 'input' | 'settings'> = {}): Buffer | undefined {
    const { folder, env } = addressOf(this.place);
    const limits = { timeoutMs: this.deadline - Date.now(), maxBytes: MAX_CALL_BYTES };
    const exit = this.git.spawn(folder, args, { ...options, ...limits, env });
    return exit?.ok ? exit.stdout : undefined;
  }

  text(args: readonly string[], options?: Pick<SpawnOptions, 'input' | 'settings'>): string | undefined {
    const bytes = this.bytes(args, options);
    return bytes && decodePath(bytes);
  }

  /** The content of each blob that the repository has. */
  blobs(ids: readonly string[]): Map<string, Buffer> {
    return batchedObjects(this.bytes(['cat-file', '--batch'], { input: linesOf(ids) }) ?? Buffer.alloc(0));
  }

  /** A pack of the objects that `revisions` select, with their ids. Undefined if they select none. */
  pack(revisions: readonly string[], tips: readonly string[] = []): { bytes: Buffer; objects: string } | undefined {
    // What comes on standard input is read where the flag stands, and so before any `--not`.
    const objects = this.bytes(['rev-list', '--objects', '--ignore-missing', '--stdin', ...revisions], {
      input: linesOf(tips),
    });
    const bytes = objects?.length ? this.bytes(['pack-objects', '--stdout', '--quiet'], { input: objects }) : undefined;
    return bytes && objects && { bytes, objects: objects.toString('latin1') };
  }
}

/** Each object is `<id> <type> <size>`, its content, and a newline after each. A missing one has only `<id> missing`. */
function batchedObjects(output: Buffer): Map<string, Buffer> {
  const objects = new Map<string, Buffer>();
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size !== undefined) objects.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return objects;
}

export function stashesIn(output: string): { commit: string; message: string }[] {
  const lines = output.split('\n').filter(Boolean);
  return lines.map((line) => ({
    commit: line.slice(0, line.indexOf(' ')),
    message: line.slice(line.indexOf(' ') + 1),
  }));
}
