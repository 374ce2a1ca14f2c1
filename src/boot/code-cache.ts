import { accessSync, constants, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { attempt } from '../model/errors.ts';
import { placeAtomically, withDraftOf } from '../system/atomic-write.ts';

/** A hash of the bundles, filled in by the build. V8 would accept a stale cache for any source of the same length. */
declare const BUILD_HASH: string;

/** The modification time that a finished cache is given. */
const SEAL = new Date('2001-01-01T00:00:00Z');

/** What each bundle exports. */
interface Bundle {
  /** `build` is the folder of the bundles. */
  main(args: string[], build: string): void;
  /** Runs the code that later calls are likely to need, so that the cache holds it compiled. */
  warmUp?(scratchFolder: string): void;
}

/** The build wraps each bundle in such a function. */
type BundleFunction = (module: { exports: Bundle }, load: NodeJS.Require) => void;

/** Loads a bundle through a V8 code cache, which spares most of the time to compile it. */
export function loadBundle(build: string, name: string): Bundle {
  const file = join(build, `${name}.cjs`);
  const cachePath = join(build, 'cache', `${name}-${BUILD_HASH}-${process.version}-${process.arch}`);
  const cachedData = readCache(cachePath);
  const script = new Script(readFileSync(file, 'latin1'), { filename: file, cachedData });
  const loaded = { exports: {} as Bundle };
  const run: BundleFunction = script.runInThisContext();
  run(loaded, require);
  // Without a cache the guard is only slower, so a failure to write one is passed over.
  if (!cachedData || script.cachedDataRejected)
    process.once('exit', () => attempt(() => writeCache(cachePath, script, loaded.exports)));
  return loaded.exports;
}

/** V8 runs a damaged cache without checking it, and a hash would cost more than the cache saves. Any write breaks the seal. */
function readCache(path: string): Buffer | undefined {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs === SEAL.getTime() ? readFileSync(path) : undefined;
}

function writeCache(path: string, script: Script, bundle: Bundle): void {
  mkdirSync(dirname(path), { recursive: true });
  accessSync(dirname(path), constants.W_OK);
  withDraftOf(path, (scratchFolder) => bundle.warmUp?.(scratchFolder));
  placeAtomically(path, (draft) => {
    writeFileSync(draft, script.createCachedData(), { flush: true });
    utimesSync(draft, SEAL, SEAL);
  });
}
