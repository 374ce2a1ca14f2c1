import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import { Redactor } from '../src/engine/redact/redactor.ts';
import { against, compare, heading, median, milliseconds, row, timed } from './measure.ts';
import { CLI, type Sandbox } from './sandbox.ts';

const MEBIBYTE = 1024 * 1024;
const HOSTILE_PIECES = [
  'sk-',
  'eyJ',
  'token=',
  'password: "',
  '://a:',
  'a@',
  '1',
  '13 ',
  '+1',
  '10.',
  'curl ',
  '密码：',
  `-----BEGIN ${'PRIVATE'} KEY-----`,
];

/** Real source, docs and manifests: the first 16 MiB of the installed packages. */
function corpus(): string[] {
  const texts: string[] = [];
  let size = 0;
  for (const path of readdirSync('node_modules', { recursive: true, encoding: 'utf8' }).sort()) {
    if (
      size > 16 * MEBIBYTE ||
      path.startsWith('.') ||
      !/\w\.(?:md|json|ts|mjs)$/.test(path) ||
      /secretlint|safety-net/.test(path)
    )
      continue;
    texts.push(readFileSync(join('node_modules', path), 'utf8'));
    size += texts.at(-1)?.length ?? 0;
  }
  const whole = texts.join('\n');
  // Pieces of the size of a large tool result, each copied so that it is a string of its own.
  const length = 256 * 1024;
  return Array.from({ length: Math.floor(whole.length / length) }, (_, at) =>
    Buffer.from(whole.slice(at * length, (at + 1) * length)).toString(),
  );
}

export async function benchRedaction(sandbox: Sandbox): Promise<void> {
  const pieces = corpus();
  const mebibytes = pieces.reduce((sum, piece) => sum + piece.length, 0) / MEBIBYTE;
  const redactor = new Redactor(() => new Uint8Array(32));
  const config = { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend', rule: creator }] };
  const times = { ours: [] as number[], peer: [] as number[] };
  for (let round = 0; round < 5; round++) {
    times.ours.push(timed(() => pieces.map((piece) => redactor.text(piece))) / mebibytes);
    const start = performance.now();
    for (const content of pieces)
      await lintSource({ source: { content, filePath: 'output.txt', contentType: 'text' }, options: { config } });
    times.peer.push((performance.now() - start) / mebibytes);
  }
  const speedUp = median(times.peer) / median(times.ours);
  heading(`Redaction, per MiB of ${mebibytes.toFixed(0)} MiB of installed packages`);
  row('secretlint, recommended preset', milliseconds(median(times.peer)));
  row('hol-guard', milliseconds(median(times.ours)));
  row('throughput / secretlint', `${speedUp.toFixed(1)}x`, against(2, speedUp, '2x'));

  const timeOf = (piece: string, size: number): number =>
    median([1, 2, 3].map(() => timed(() => redactor.text(piece.repeat(size / piece.length)))));
  const hostile = HOSTILE_PIECES.map((piece) => ({
    small: timeOf(piece, MEBIBYTE / 2),
    large: timeOf(piece, 2 * MEBIBYTE),
  }));
  row('hostile input, slowest kind', milliseconds(Math.max(...hostile.map(({ large }) => large / 2))));
  const growth = Math.max(...hostile.filter(({ large }) => large > 20).map(({ small, large }) => large / small));
  row('hostile input, worst time for 4x the size', `${growth.toFixed(1)}x`, against(growth, 6, 'linear'));

  const { filter } = compare({ filter: sandbox.node([CLI, 'redact'], pieces.join('')) }, 3);
  row(`hol-guard redact, ${mebibytes.toFixed(0)} MiB`, milliseconds(filter));
}
