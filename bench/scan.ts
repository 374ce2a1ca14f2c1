import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { against, compare, heading, milliseconds, peakMegabytes, row } from './measure.ts';
import type { Sandbox } from './sandbox.ts';

const FILES = 5000;
const PLUGINS = 100;
const FILE_LENGTH = 9000;

/** Scans a marketplace of 5,000 files and 45 MB, cut from the source and docs of the installed packages. */
export function benchScan(sandbox: Sandbox): void {
  const samples = readdirSync('node_modules', { recursive: true, encoding: 'utf8' })
    .map((path) => join('node_modules', path))
    .filter((path) => /\w\.(?:md|ts|m?js)$/.test(path) && !/secretlint|safety-net/.test(path))
    .filter((path) => statSync(path).isFile() && statSync(path).size >= FILE_LENGTH);
  const market = join(sandbox.root, 'market');
  for (let at = 0; at < FILES; at++) {
    const plugin = join(market, `plugin-${at % PLUGINS}`);
    if (at < PLUGINS) {
      for (const folder of ['.claude-plugin', 'skills']) mkdirSync(join(plugin, folder), { recursive: true });
      writeFileSync(join(plugin, '.claude-plugin/plugin.json'), JSON.stringify({ name: `plugin-${at}` }));
    }
    const sample = samples[at % samples.length] ?? '';
    writeFileSync(join(plugin, 'skills', `${at}${extname(sample)}`), readFileSync(sample).subarray(0, FILE_LENGTH));
  }
  const scan = sandbox.node([
    resolve('bin/plugin-scanner.js'),
    market,
    '--fail-on-severity',
    'none',
    '--output',
    join(sandbox.root, 'report'),
  ]);
  const times = compare({ empty: sandbox.emptyScript(), scan }, 3);
  const [starts, memory] = [times.scan / times.empty, peakMegabytes(scan)];
  heading('Scanner, 5,000 files and 45 MB');
  row('scan', milliseconds(times.scan));
  row('the same / empty Node script', `${starts.toFixed(0)}x`, against(starts, 190, '190x'));
  row('peak memory', `${memory.toFixed(0)} MB`, against(memory, 300, '300 MB'));
}
