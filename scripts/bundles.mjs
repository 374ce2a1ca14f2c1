import { createHash } from 'node:crypto';
import { join } from 'node:path';
import esbuild from 'esbuild';
import { rawImports } from './raw-imports.mjs';

const root = join(import.meta.dirname, '..');
const BUILD_HASH_LENGTH = 12;

/** The loader compiles each bundle as a function. */
const AS_FUNCTION = { banner: { js: '(function (module, require) {"use strict";' }, footer: { js: '})' } };

/** The loader reads bundles as Latin-1, which is quicker than UTF-8, and esbuild leaves regular expressions unescaped. */
function escapeNonAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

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
    // CommonJS has no `import.meta`, so a library that needs it would build, and then fail when it runs.
    logOverride: { 'empty-import-meta': 'error' },
    minify: true,
    metafile: true,
    write: false,
    ...options,
  });
  const [output] = Object.values(metafile.outputs);
  return {
    code: escapeNonAscii(outputFiles[0].text),
    files: Object.keys(output.inputs).filter((file) => output.inputs[file].bytesInOutput > 0),
    importGraph: metafile.inputs,
  };
}

/**
 * Bundles the hook, the MCP server, the in-process plugins, the rest of the CLI, and the loader that picks between them.
 * Each comes with its `code`, the `files` that the code holds, and esbuild's `importGraph`.
 */
export async function bundleAll() {
  const bundles = {
    hook: await bundle('src/hook/main.ts', AS_FUNCTION),
    mcp: await bundle('src/cli/mcp-main.ts', AS_FUNCTION),
    // This one is loaded once, by a harness's own `require`, so it is a plain module.
    plugins: await bundle('src/plugins/main.ts'),
    cli: await bundle('src/cli/main.ts', AS_FUNCTION),
  };
  const hash = createHash('sha256');
  for (const { code } of Object.values(bundles)) hash.update(code);
  const buildHash = hash.digest('hex').slice(0, BUILD_HASH_LENGTH);
  const boot = await bundle('src/boot/main.ts', { define: { BUILD_HASH: JSON.stringify(buildHash) } });
  return { ...bundles, boot };
}

/** The library that a bundled file belongs to, or nothing for a file of our own. */
export function libraryOf(file) {
  return /^(?<folder>.*node_modules\/(?<name>(?:@[^/]+\/)?[^/]+))/.exec(file)?.groups;
}
