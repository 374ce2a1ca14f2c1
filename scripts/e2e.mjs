// Installs the pinned programs that the end-to-end tests drive, then runs those tests with no network but loopback.
// Arguments that name a tool in test/e2e/tools.json choose its tests; the rest go to vitest.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

const root = join(import.meta.dirname, '..');
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const TOOLS = readJson('test/e2e/tools.json');

async function run(command, args, options) {
  const result = await execa(command, args, { cwd: root, stdio: 'inherit', reject: false, ...options });
  if (result.exitCode === undefined) console.error(result.shortMessage);
  if (result.failed) process.exit(result.exitCode ?? 1);
}

/** Has `install` fill a folder of `.e2e` from the manifest, unless it has done so for the same manifest before. */
async function installOnce(name, manifest, install) {
  const folder = join(root, '.e2e', name);
  const text = JSON.stringify({ private: true, ...manifest });
  const stamp = join(folder, 'installed.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === text) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), text);
  await install(folder);
  writeFileSync(stamp, text);
}

function installTool(name) {
  const flags = ['--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--no-fund', '--no-package-lock'];
  return installOnce(name, TOOLS[name], (folder) =>
    run('npm', ['install', '--prefix', folder, ...flags], { cwd: folder }),
  );
}

/**
 * `dsh plugin add` has pnpm install this package's dependencies, so they are fetched while there is a network.
 * Returns the settings by which pnpm finds them again.
 */
async function fillPnpmStore() {
  const { dependencies, optionalDependencies } = readJson('package.json');
  const { stdout: registry } = await execa('npm', ['config', 'get', 'registry']);
  const settings = {
    pnpm_config_registry: registry,
    pnpm_config_store_dir: join(root, '.e2e/pnpm/store'),
    pnpm_config_cache_dir: join(root, '.e2e/pnpm/cache'),
    pnpm_config_update_notifier: 'false',
  };
  const node = process.env.E2E_NODE ?? process.execPath;
  const pnpm = join(root, '.e2e/dsh/node_modules/.bin/pnpm');
  await installOnce('pnpm', { dependencies, optionalDependencies }, (folder) =>
    run(node, [pnpm, 'install', '--ignore-scripts'], { cwd: folder, env: settings }),
  );
  return settings;
}

function runWithLoopbackOnly(command, env) {
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  const script = 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"';
  return run('unshare', [...asRoot, '--net', 'sh', '-c', script, 'sh', ...command], { env });
}

if (process.platform !== 'linux') {
  console.error('The end-to-end tests need Linux, for a network namespace.');
  process.exit(1);
}

const args = process.argv.slice(2);
if (args[0] === '--bench') {
  await installTool('claude-code');
  await runWithLoopbackOnly([process.execPath, 'scripts/run-ts.mjs', 'bench/claude-code.ts']);
  process.exit();
}

const namedTools = args.filter((arg) => Object.hasOwn(TOOLS, arg));
const vitestArgs = args.filter((arg) => !namedTools.includes(arg));
const tools = namedTools.length > 0 ? namedTools : Object.keys(TOOLS);

for (const name of tools) await installTool(name);
const pnpmSettings = tools.includes('dsh') ? await fillPnpmStore() : {};

const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--project', 'e2e'];
const testFiles = tools.map((name) => `test/e2e/${name}`);
await runWithLoopbackOnly([...vitest, ...testFiles, ...vitestArgs], {
  E2E_PNPM_SETTINGS: JSON.stringify(pnpmSettings),
});
