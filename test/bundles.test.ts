import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bundleAll } from '../scripts/bundles.mjs';
import { libraryOf } from '../scripts/libraries.mjs';

const bundles = await bundleAll();

const namesOf = (files) => new Set(files.flatMap((file) => libraryOf(file)?.name ?? []));

function filesImportedBySource({ importGraph }) {
  const sources = Object.entries(importGraph).filter(([file]) => file.startsWith('src/'));
  return sources.flatMap(([, { imports }]) => imports.map(({ path }) => path));
}

test('every bundled library that the source imports is declared under dependencies, where audits see it', () => {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const imported = [...namesOf(Object.values(bundles).flatMap(filesImportedBySource))];
  expect(imported).toContain('commander');
  expect(imported.filter((name) => !(name in dependencies))).toEqual([]);
});

test.each(['execa', 'fast-glob', 'yaml', 'commander', 'toml-eslint-parser', 'markdown-it'])(
  'the hook, which starts for every call, holds no %s',
  (name) => {
    const held = namesOf(bundles.hook.files);
    expect(held).toContain('unbash');
    expect(held).not.toContain(name);
  },
);

test('the hook holds no more of zod than zod/mini', () => {
  const isFullZod = (file) => file.includes('node_modules/zod/v4/classic/');
  expect(bundles.mcp.files.filter(isFullZod)).not.toEqual([]);
  expect(bundles.hook.files.filter(isFullZod)).toEqual([]);
});

test("the hook loads Node's heavy modules only when it needs them", () => {
  const hook = Object.entries(bundles).filter(([name]) => name.startsWith('hook'));
  const required = hook.flatMap(([, { code }]) => code.match(/(?<=require\(")node:\w+/g) ?? []);
  expect(required).toContain('node:fs');
  expect(required.filter((name) => /crypto|child_process|stream|net/.test(name))).toEqual([]);
});
