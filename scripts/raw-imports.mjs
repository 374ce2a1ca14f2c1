import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const SUFFIX = '?raw';

/** Lets esbuild import a file as text with `?raw`, as vitest does. The launchers and plugins are bundled this way. */
export const rawImports = {
  name: 'raw-imports',
  setup(build) {
    build.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path.slice(0, -SUFFIX.length)),
      suffix: SUFFIX,
    }));
    build.onLoad({ filter: /./ }, ({ path, suffix }) =>
      suffix === SUFFIX ? { contents: readFileSync(path), loader: 'text' } : undefined,
    );
  },
};
