import { accessSync, constants, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** A hash of the bundles, filled in by the build. V8 would accept a stale cache for any source of the same length. */
declare const BUILD_HASH: string;

/** What each bundle exports. */
export interface Bundle {
  main(args: string[], bundleFolder: string): void;
  /** Runs the code that later calls are likely to need, so that the cache holds it compiled. */
  warmUp?(): void;
}

/** Loads the bundle for this command through a V8 code cache, which spares most of the time to compile it. */
function boot(given: string[]): void {
  const args = given[0] === 'guard' ? given.slice(1) : given;
  const name = bundleFor(args);
  const file = `${__dirname}/${name}.cjs`;
  const cachePath = `${__dirname}/cache/${name}-${BUILD_HASH}-${process.version}-${process.arch}`;

  const cachedData = readCache(cachePath);
  const script = new Script(readFileSync(file, 'latin1'), { filename: file, cachedData });
  const loaded = { exports: {} as Bundle };
  script.runInThisContext()(loaded, require);
  if (!cachedData || script.cachedDataRejected)
    process.once('exit', () => writeCache(cachePath, script, loaded.exports));
  loaded.exports.main(args, __dirname);
}

function bundleFor(args: readonly string[]): 'hook' | 'mcp' | 'cli' {
  if (args.includes('--help') || args.includes('-h')) return 'cli';
  if (args[0] === 'hook') return 'hook';
  return args[0] === 'mcp' && args[1] === 'serve' ? 'mcp' : 'cli';
}

/** V8 runs a damaged cache without checking it. The file holds two copies, and comparing them is quicker than a hash. */
function readCache(path: string): Buffer | undefined {
  if (!existsSync(path)) return undefined;
  const both = readFileSync(path);
  const first = both.subarray(0, both.length >> 1);
  return first.equals(both.subarray(first.length)) ? first : undefined;
}

function writeCache(path: string, script: Script, bundle: Bundle): void {
  try {
    accessSync(__dirname, constants.W_OK);
    bundle.warmUp?.();
    const data = script.createCachedData();
    mkdirSync(`${__dirname}/cache`, { recursive: true });
    writeFileSync(`${path}.${process.pid}`, Buffer.concat([data, data]));
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // Without a cache the guard is only slower.
  }
}

boot(process.argv.slice(2));
