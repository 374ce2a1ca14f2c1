// Installs and builds whatever is missing or stale. It prints only to stderr, since stdout may be the CLI's.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (!['esbuild', 'vitest', 'unbash'].every((name) => existsSync(join(root, 'node_modules', name)))) {
  // `npm install -g git+…` runs this script with its own global settings, which these flags undo.
  const flags = ['--global=false', '--location=project', '--prefix', root, '--include=dev', '--ignore-scripts'];
  const [command, ...before] = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ['npm'];
  const { status } = spawnSync(command, [...before, 'ci', ...flags, '--dry-run=false', '--no-audit', '--no-fund'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}

const sources = readdirSync(join(root, 'src'), { recursive: true }).map((path) => join('src', path));
const inputs = [...sources, 'package.json', 'package-lock.json', 'scripts/build.mjs'];
if (Math.max(...inputs.map(changedAt)) >= changedAt('dist/boot.cjs')) {
  const { build } = await import('./build.mjs');
  await build();
}
