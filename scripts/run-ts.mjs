// Runs a TypeScript entry point, which Node 20 cannot do by itself.
import { spawnSync } from 'node:child_process';
import { basename, join } from 'node:path';
import esbuild from 'esbuild';
import { rawImports } from './raw-imports.mjs';

const [entry, ...args] = process.argv.slice(2);
const outfile = join(import.meta.dirname, '../node_modules/.cache/hol-guard', `${basename(entry, '.ts')}.mjs`);
await esbuild.build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  plugins: [rawImports],
  platform: 'node',
  format: 'esm',
  packages: 'external',
});
process.exitCode = spawnSync(process.execPath, [outfile, ...args], { stdio: 'inherit' }).status ?? 1;
