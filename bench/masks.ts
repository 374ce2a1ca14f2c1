import { readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { findSecrets } from '../src/engine/redact/find.ts';
import { lineBefore } from '../src/engine/redact/text-search.ts';
import { PEERS } from './corpus.ts';
import { heading, MEBIBYTE, row } from './measure.ts';

const SOURCE_FILES = '**/*.{js,mjs,cjs,ts,json,md,rst,txt,yml,yaml,toml,xml,py,pl,pm,pod,rb,rs,go,c,h,sh}';
const FOLDERS = (process.env.FOLDERS ?? 'node_modules').split(',');
/** Source files are full of their authors' addresses, which are rightly masked. `SKIP=` lists those too. */
const SKIPPED_KINDS = (process.env.SKIP ?? 'email').split(',');
const SHOWN_LENGTH = 50;

/** Lists the masks in the source files of some folders, with their values, for a reader to judge. */
export function benchMasks(): void {
  for (const folder of FOLDERS) {
    heading(`Masks in ${folder}`);
    const options = { cwd: folder, ignore: PEERS, absolute: true, followSymbolicLinks: false };
    const files = fastGlob
      .sync(SOURCE_FILES, { ...options, stats: true })
      .filter(({ stats }) => (stats?.size ?? 0) <= MEBIBYTE);
    const counts = files.map(({ path }) => listMasks(path)).filter((count) => count > 0);
    row('files', String(files.length));
    row('files with a mask', String(counts.length), `${counts.reduce((sum, count) => sum + count, 0)} masks`);
  }
}

function listMasks(path: string): number {
  const text = readFileSync(path, 'utf8');
  const spans = findSecrets(text).filter(({ kind }) => !SKIPPED_KINDS.includes(kind));
  for (const { start, end, kind } of spans) {
    const value = text.slice(start, Math.min(end, start + SHOWN_LENGTH));
    console.log(`${path}\t${kind}\t${lineBefore(text, start, SHOWN_LENGTH).trimStart()}«${value}»`);
  }
  return spans.length;
}
