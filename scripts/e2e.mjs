// Installs the pinned programs that the end-to-end tests drive, then runs those tests with no network but loopback.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

function run(command, args, cwd = root) {
  const { status, error } = spawnSync(command, args, { cwd, stdio: 'inherit' });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

const tools = JSON.parse(readFileSync(join(root, 'test/e2e/tools.json'), 'utf8'));
const named = process.argv.slice(2).filter((name) => name in tools);
const chosen = named.length > 0 ? named : Object.keys(tools);
for (const name of chosen) {
  const folder = join(root, '.e2e', name);
  const manifest = JSON.stringify({ private: true, ...tools[name] });
  const stamp = join(folder, 'installed.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === manifest) continue;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), manifest);
  run(
    'npm',
    [
      'install',
      '--prefix',
      folder,
      '--ignore-scripts',
      '--legacy-peer-deps',
      '--no-audit',
      '--no-fund',
      '--no-package-lock',
    ],
    folder,
  );
  writeFileSync(stamp, manifest);
}

if (process.platform !== 'linux') {
  console.error('The end-to-end tests need Linux, for a network namespace.');
  process.exit(1);
}
const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
const vitest = [
  process.execPath,
  'node_modules/vitest/vitest.mjs',
  'run',
  '--project',
  'e2e',
  ...chosen.map((name) => `test/e2e/${name}`),
  ...process.argv.slice(2).filter((arg) => !named.includes(arg)),
];
run('unshare', [
  ...asRoot,
  '--net',
  'sh',
  '-c',
  'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"',
  'sh',
  ...vitest,
]);
