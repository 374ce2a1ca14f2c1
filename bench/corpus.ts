import fastGlob from 'fast-glob';

/** The peers' own files are full of sample secrets and dangerous commands, unlike ordinary code. */
export const PEERS = ['**/*{secretlint,safety-net}*/**'];

export interface CorpusFile {
  readonly path: string;
  readonly size: number;
}

/** Real source, docs and manifests to work on: the files of the installed packages, in a stable order. */
export function installedFiles(extensions: readonly string[]): CorpusFile[] {
  const patterns = extensions.map((extension) => `node_modules/**/*.${extension}`);
  return fastGlob
    .sync(patterns, { ignore: PEERS, stats: true })
    .map(({ path, stats }) => ({ path, size: stats?.size ?? 0 }))
    .sort((one, other) => (one.path < other.path ? -1 : 1));
}
