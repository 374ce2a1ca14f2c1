import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import esbuild from 'esbuild';
import { rawImports } from './raw-imports.mjs';

const root = join(import.meta.dirname, '..');

/** The loader compiles each bundle as a function. */
const AS_FUNCTION = { banner: { js: '(function (module, require) {"use strict";' }, footer: { js: '})' } };

const bundledFiles = new Set();

async function bundle(entryPoint, options = {}) {
  const { outputFiles, metafile } = await esbuild.build({
    entryPoints: [entryPoint],
    absWorkingDir: root,
    bundle: true,
    plugins: [rawImports],
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    // The CommonJS build of jsonc-parser loads its parts in a way that cannot be bundled.
    mainFields: ['module', 'main'],
    external: ['libsql'],
    minify: true,
    metafile: true,
    write: false,
    ...options,
  });
  for (const input of Object.keys(metafile.inputs)) bundledFiles.add(input);
  // The loader reads bundles as Latin-1, which is quicker than UTF-8.
  const asEscape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return outputFiles[0].text.replace(/[\u0080-\uffff]/g, asEscape);
}

/** The licence of each library in the bundles, which those licences ask to be passed on. */
function licences() {
  const folders = [...bundledFiles].flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const texts = [...new Set(folders)].sort().map((folder) => {
    const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    const read = (name) => readFileSync(join(root, folder, name), 'utf8');
    const { name, version, license, author } = JSON.parse(read('package.json'));
    const named = `By ${author?.name ?? author}, under https://spdx.org/licenses/${license}\n`;
    return `== ${name} ${version}\n\n${file ? read(file) : named}`;
  });
  return texts.join('\n');
}

/** Writes `dist/`: the hook, the MCP server, the in-process plugins, the rest of the CLI, and the loader that picks between them. */
export async function build() {
  const bundles = {
    hook: await bundle('src/hook/main.ts', AS_FUNCTION),
    mcp: await bundle('src/cli/mcp-main.ts', AS_FUNCTION),
    // This one is loaded once, by a harness's own `require`, so it is a plain module.
    plugins: await bundle('src/plugins/main.ts'),
    cli: await bundle('src/cli/main.ts', AS_FUNCTION),
  };
  const hash = createHash('sha256').update(Object.values(bundles).join('')).digest('hex').slice(0, 12);
  const boot = await bundle('src/cli/boot.ts', { define: { BUILD_HASH: JSON.stringify(hash) } });

  const dist = join(root, 'dist');
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  writeFileSync(join(dist, 'LICENCES.txt'), licences());
  for (const [name, code] of Object.entries({ ...bundles, boot })) writeFileSync(join(dist, `${name}.cjs`), code);
}
