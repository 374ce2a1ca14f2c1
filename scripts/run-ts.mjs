// Runs a TypeScript entry point, which Node 20 cannot do by itself.
import { basename, join } from 'node:path';
import esbuild from 'esbuild';
import { execa } from 'execa';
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
const { exitCode } = await execa(process.execPath, [outfile, ...args], { stdio: 'inherit', reject: false });
process.exitCode = exitCode ?? 1;
