import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { installedFiles } from './corpus.ts';
import { compare, heading, milliseconds, peakMegabytes, row } from './measure.ts';
import type { Sandbox } from './sandbox.ts';

const FILES = 5000;
const PLUGINS = 100;
const FILE_BYTES = 9000;
const ROUNDS = 3;

/** Writes a marketplace whose files are cut from the source and docs of the installed packages. */
function writeMarketplace(folder: string): void {
  const pluginFolder = (index: number): string => join(folder, `plugin-${index % PLUGINS}`);
  for (let index = 0; index < PLUGINS; index++) {
    const plugin = pluginFolder(index);
    mkdirSync(join(plugin, 'skills'), { recursive: true });
    mkdirSync(join(plugin, '.claude-plugin'));
    writeFileSync(join(plugin, '.claude-plugin/plugin.json'), JSON.stringify({ name: `plugin-${index}` }));
  }
  const samples = installedFiles(['md', 'ts', 'js', 'mjs']).filter(({ size }) => size >= FILE_BYTES);
  for (let index = 0; index < FILES; index++) {
    const sample = samples[index % samples.length]?.path ?? '';
    const content = readFileSync(sample).subarray(0, FILE_BYTES);
    writeFileSync(join(pluginFolder(index), 'skills', `${index}${extname(sample)}`), content);
  }
}

export function benchScan(sandbox: Sandbox): void {
  const marketplace = join(sandbox.root, 'marketplace');
  writeMarketplace(marketplace);
  const options = ['--fail-on-severity', 'none', '--output', join(sandbox.root, 'report')];
  const scan = sandbox.node([resolve('bin/plugin-scanner.js'), marketplace, ...options]);
  const times = compare({ empty: sandbox.emptyScript(), scan }, ROUNDS);

  heading('Scanner, 5,000 files and 45 MB');
  row('scan', milliseconds(times.scan));
  row('the same / empty Node script', `${(times.scan / times.empty).toFixed(0)}x`);
  row('peak memory', `${peakMegabytes(scan).toFixed(0)} MB`);
}
