import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import esbuild from 'esbuild';

const root = join(import.meta.dirname, '..');

/** Late modules that most commands need anyway. Every other `require('./…')` becomes a file of its own. */
const STAY_IN_HOOK = /programs\/(?:text|git\/index|files|find|packages)/;

/** The loader compiles each bundle as a function. */
const AS_FUNCTION = { banner: { js: '(function (module, require) {"use strict";' }, footer: { js: '})' } };

const bundledFiles = new Set();

async function bundle(source, options = {}) {
  const { outputFiles, metafile } = await esbuild.build({
    stdin: { contents: source, resolveDir: root },
    absWorkingDir: root,
    bundle: true,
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
  return { code: outputFiles[0].text.replace(/[\u0080-\uffff]/g, asEscape), inputs: Object.keys(metafile.inputs) };
}

/** A plugin that leaves out the source files for which `nameOf` gives a name, to be asked of the loader by that name. */
function leavingOut(nameOf) {
  const resolve = ({ path, resolveDir, kind }) => {
    const name = nameOf(relative(root, join(resolveDir, path)).replaceAll('\\', '/'), kind);
    return name ? { path: name, external: true } : undefined;
  };
  return [{ name: 'leave-out', setup: (build) => build.onResolve({ filter: /^\..*\.ts$/ }, resolve) }];
}

function reexport(file) {
  return `export * from './${file}';`;
}

/** Knowing which table holds which program lets a call set up only the tables that it needs. */
async function programIndex() {
  const loaded = { exports: {} };
  const { code } = await bundle(reexport('src/effects/programs/tables.ts'));
  new Function('module', 'require', code)(loaded, process.getBuiltinModule);
  return loaded.exports.namesByTable();
}

/** The hook, and its late parts. A part takes from the hook whatever is in it already, so that nothing exists twice. */
async function hookBundles(options) {
  const parts = new Map();
  const shared = new Set();
  const partName = (file) => `part-${file.replace(/^src\/|\.ts$/g, '').replaceAll('/', '-')}`;
  const entry = reexport('src/cli/hook-main.ts');
  const plugins = leavingOut((file, kind) => {
    if (kind !== 'require-call' || STAY_IN_HOOK.test(file) || shared.has(file)) return undefined;
    parts.set(partName(file), file);
    return partName(file);
  });
  const { inputs } = await bundle(entry, { ...options, plugins });

  const fromHook = leavingOut((file) => inputs.includes(file) && shared.add(file) && `shared:${file}`);
  const bundles = {};
  for (const [name, file] of parts)
    bundles[name] = (await bundle(reexport(file), { ...options, plugins: fromHook })).code;
  const offered = [...shared].map((file) => `'shared:${file}': () => require('./${file}')`);
  const hook = await bundle(`${entry} export const shared = { ${offered.join(', ')} };`, { ...options, plugins });
  return { ...bundles, hook: hook.code };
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
  const options = { ...AS_FUNCTION, define: { NAMES_BY_TABLE: JSON.stringify(await programIndex()) } };
  const bundles = {
    ...(await hookBundles(options)),
    mcp: (await bundle(reexport('src/cli/mcp-main.ts'), options)).code,
    // This one is loaded once, by a harness's own `require`, so it is a plain module.
    plugins: (await bundle(reexport('src/harnesses/in-process.ts'), { define: options.define })).code,
    cli: (await bundle(reexport('src/cli/main.ts'), options)).code,
  };
  const hash = createHash('sha256').update(Object.values(bundles).join('')).digest('hex').slice(0, 12);
  const boot = await bundle("import './src/cli/boot.ts';", { define: { BUILD_HASH: JSON.stringify(hash) } });

  const dist = join(root, 'dist');
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  writeFileSync(join(dist, 'LICENCES.txt'), licences());
  for (const [name, code] of Object.entries({ ...bundles, boot: boot.code }))
    writeFileSync(join(dist, `${name}.cjs`), code);
}
