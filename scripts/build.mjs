import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import esbuild from 'esbuild';

async function bundle(root, entry, options) {
  const { outputFiles } = await esbuild.build({
    entryPoints: [join(root, 'src/cli', entry)],
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    // The CommonJS build of jsonc-parser loads its parts in a way that cannot be bundled.
    mainFields: ['module', 'main'],
    external: ['libsql'],
    minify: true,
    write: false,
    ...options,
  });
  return outputFiles[0].text;
}

/** Writes `dist/`: the hook, the MCP server, the rest of the CLI, and the loader that picks between them. */
export async function build(root) {
  // The loader compiles each bundle as a function, from Latin-1 text.
  const asFunction = { banner: { js: '(function (module, require) {"use strict";' }, footer: { js: '})' } };
  const escaped = (code) =>
    code.replace(/[\u0080-\uffff]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const hook = escaped(await bundle(root, 'hook-main.ts', asFunction));
  const mcp = escaped(await bundle(root, 'mcp-main.ts', asFunction));
  const cli = escaped(await bundle(root, 'main.ts', asFunction));
  const hash = createHash('sha256').update(hook).update(mcp).update(cli).digest('hex').slice(0, 12);
  const boot = await bundle(root, 'boot.ts', { define: { BUILD_HASH: JSON.stringify(hash) } });

  const dist = join(root, 'dist');
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  for (const [name, code] of Object.entries({ hook, mcp, cli, boot })) writeFileSync(join(dist, `${name}.cjs`), code);
}
