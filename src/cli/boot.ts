import {
  accessSync,
  constants,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { Script } from 'node:vm';

/** A hash of the bundles, filled in by the build. V8 would accept a stale cache for any source of the same length. */
declare const BUILD_HASH: string;

/** The modification time that a finished cache is given. */
const SEAL_SECONDS = 1_000_000_000;

/** What each bundle exports. */
export interface Bundle {
  main(args: string[], bundleFolder: string): void;
  /** Runs the code that later calls are likely to need, so that the cache holds it compiled. */
  warmUp?(scratchFolder: string): void;
}

/** Loads a bundle through a V8 code cache, which spares most of the time to compile it. */
function loadBundle(name: string): Bundle {
  const file = `${__dirname}/${name}.cjs`;
  const cachePath = `${__dirname}/cache/${name}-${BUILD_HASH}-${process.version}-${process.arch}`;
  const cachedData = readCache(cachePath);
  const script = new Script(readFileSync(file, 'latin1'), { filename: file, cachedData });
  const loaded = { exports: {} as Bundle };
  script.runInThisContext()(loaded, require);
  if (!cachedData || script.cachedDataRejected)
    process.once('exit', () => writeCache(cachePath, script, loaded.exports));
  return loaded.exports;
}

function bundleFor(args: readonly string[]): 'hook' | 'mcp' | 'cli' {
  if (args.includes('--help') || args.includes('-h')) return 'cli';
  if (args[0] === 'hook') return 'hook';
  return args[0] === 'mcp' && args[1] === 'serve' ? 'mcp' : 'cli';
}

/** V8 runs a damaged cache without checking it, and a hash would cost more than the cache saves. Any write breaks the seal. */
function readCache(path: string): Buffer | undefined {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs === SEAL_SECONDS * 1000 ? readFileSync(path) : undefined;
}

function writeCache(path: string, script: Script, bundle: Bundle): void {
  try {
    accessSync(__dirname, constants.W_OK);
    const draft = `${path}.${process.pid}`;
    mkdirSync(`${draft}.scratch`, { recursive: true });
    bundle.warmUp?.(`${draft}.scratch`);
    rmSync(`${draft}.scratch`, { recursive: true });
    writeFileSync(draft, script.createCachedData(), { flush: true });
    utimesSync(draft, SEAL_SECONDS, SEAL_SECONDS);
    renameSync(draft, path);
  } catch {
    // Without a cache the guard is only slower.
  }
}

// The hol-guard plugin puts `guard` before every command.
const args = process.argv.slice(process.argv[2] === 'guard' ? 3 : 2);
loadBundle(bundleFor(args)).main(args, __dirname);
