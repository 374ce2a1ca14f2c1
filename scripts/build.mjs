import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { bundleAll } from './bundles.mjs';
import { libraryOf } from './libraries.mjs';

const root = join(import.meta.dirname, '..');

function licenceIn(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const [file] = fastGlob.sync('licen[cs]e*', { cwd: folder, absolute: true, caseSensitiveMatch: false });
  const text = file
    ? readFileSync(file, 'utf8')
    : `By ${author?.name ?? author}, under https://spdx.org/licenses/${license}\n`;
  return `== ${name} ${version}\n\n${text}`;
}

/** The licence of each library in the bundles, which those licences ask to be passed on. */
function licencesOf(bundles) {
  const files = Object.values(bundles).flatMap((bundle) => bundle.files);
  const folders = new Set(files.flatMap((file) => libraryOf(file)?.folder ?? []));
  const licences = [...folders].sort().map((folder) => licenceIn(join(root, folder)));
  return licences.join('\n');
}

/** Writes `dist/` afresh. */
export async function build() {
  const bundles = await bundleAll();
  const dist = join(root, 'dist');
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  writeFileSync(join(dist, 'LICENCES.txt'), licencesOf(bundles));
  for (const [name, { code }] of Object.entries(bundles)) writeFileSync(join(dist, `${name}.cjs`), code);
}
