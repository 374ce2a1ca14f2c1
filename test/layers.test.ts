import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const ENGINE = ['text', 'paths', 'redact', 'effects', 'rules', 'host', 'store'];
const MAY_IMPORT = {
  text: [],
  paths: ['text'],
  redact: ['text'],
  effects: ['text', 'paths', 'redact'],
  rules: ['text', 'paths', 'redact', 'effects'],
  host: ['text', 'paths'],
  store: ['text', 'paths', 'redact', 'rules'],
  undo: ['text', 'paths', 'effects', 'host', 'store'],
  review: [...ENGINE, 'undo'],
  harnesses: ['text', 'paths', 'effects', 'store', 'review'],
  scanner: [...ENGINE, 'harnesses'],
  inventory: ['text', 'paths', 'store', 'harnesses', 'scanner'],
  mcp: ['text', 'store'],
  cli: [...ENGINE, 'scanner', 'undo', 'review', 'harnesses', 'inventory', 'mcp'],
};
const WITHOUT_IO = ['paths', 'effects', 'rules'];

test('imports go one way, and the engine does no I/O', () => {
  const files = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
  const violations = files.flatMap((file) => {
    const [layer] = file.split('/');
    const text = readFileSync(join('src', file), 'utf8');
    // The host answers questions that the rules and readers declare, so it may name their types.
    const code = layer === 'host' ? text.replace(/^import type .*/gm, '') : text;
    const imports = [...code.matchAll(/(?:from |require\(|getBuiltinModule\()'(node:\w+|\.[^']+\.ts)'/g)].map(
      ([, path]) => path,
    );
    const isAllowed = (path) =>
      path.startsWith('node:')
        ? !WITHOUT_IO.includes(layer)
        : [layer, ...MAY_IMPORT[layer]].includes(join(dirname(file), path).split('/')[0]);
    return imports.filter((path) => !isAllowed(path)).map((path) => `${file} imports ${path}`);
  });
  expect(violations).toEqual([]);
});
