import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const BELOW_SYSTEM = ['model', 'catalog', 'formats', 'engine'];
const BELOW_APP = [...BELOW_SYSTEM, 'system', 'store', 'harnesses', 'scanner'];
const BELOW_ENTRY = ['model', 'app'];
const MAY_IMPORT = {
  model: [],
  catalog: ['model'],
  formats: ['model'],
  engine: ['model', 'catalog', 'formats'],
  system: BELOW_SYSTEM,
  store: [...BELOW_SYSTEM, 'system'],
  harnesses: [...BELOW_SYSTEM, 'system'],
  scanner: [...BELOW_SYSTEM, 'system', 'harnesses'],
  app: BELOW_APP,
  hook: BELOW_ENTRY,
  plugins: BELOW_ENTRY,
  mcp: BELOW_ENTRY,
  cli: [...BELOW_ENTRY, 'mcp'],
};

const files = readdirSync('src', { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts'));
const layerOf = (file) => file.split('/')[0];

function importsOf(file) {
  const text = readFileSync(posix.join('src', file), 'utf8');
  return [...text.matchAll(/(?:from |import\()'(\.[^']+\.ts)'/g)].map(([, path]) => posix.join(file, '..', path));
}

test('each layer imports only the layers below it', () => {
  const violations = files.flatMap((file) =>
    importsOf(file)
      .filter((imported) => ![layerOf(file), ...MAY_IMPORT[layerOf(file)]].includes(layerOf(imported)))
      .map((imported) => `${file} imports ${imported}`),
  );
  expect(violations).toEqual([]);
});
