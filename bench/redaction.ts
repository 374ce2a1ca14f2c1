import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import { KnownValues } from '../src/engine/redact/known/known-values.ts';
import { Redactor } from '../src/engine/redact/redactor.ts';
import { installedFiles } from './corpus.ts';
import { compare, heading, MEBIBYTE, median, milliseconds, row, timed, timedAsync } from './measure.ts';
import { CLI, type Sandbox } from './sandbox.ts';

const CORPUS_LENGTH = 16 * MEBIBYTE;
/** The size of a large tool result. */
const PIECE_LENGTH = 256 * 1024;
const THROUGHPUT_ROUNDS = 5;
const ROUNDS = 3;
/** A ratio of times that are shorter than this is mostly noise. */
const MEASURABLE_MS = 20;

/** Beginnings of secrets. Repeated, each gives a detector a false start at every step. */
const HOSTILE_PIECES = [
  'sk-',
  'eyJ',
  'token=',
  '/secret',
  'password: "',
  'password,a\n',
  'password:\n ',
  'secrets:\n a: b\n',
  'name: password\n',
  'name=password,',
  'password a ',
  ' data:\n',
  'CREATE TABLE a(password);INSERT INTO a VALUES(',
  '"columns":["password"],"rows":[[',
  'user a on >',
  'PDO(',
  'Cookie: a=b; ',
  '\x1b[m\0',
  '\\\\\\"a\\n',
  '%3D',
  'YWJj',
  '$6$',
  ' -p',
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

const KNOWN_VALUES = 500;
/** Many of a real file's values begin alike, and so does the hostile text that is aimed at them. */
const SHARED_START = 'shop_live_';

function redactorsToTime(): Record<string, Redactor> {
  const key = (): Uint8Array => new Uint8Array(32);
  // Of every length from the least that counts.
  const valueAt = (at: number): string =>
    (at % 2 ? SHARED_START : '') + hash('sha256', String(at), 'base64url').slice(0, 8 + (at % 32));
  const known = new KnownValues();
  known.addFile(Array.from({ length: KNOWN_VALUES }, (_, at) => `SERVICE_${at}_KEY=${valueAt(at)}`).join('\n'));
  return {
    'no known values': new Redactor(key),
    [`${KNOWN_VALUES} known values`]: new Redactor(key, { knownValues: known.detector }),
  };
}

function corpusPieces(): string[] {
  let whole = '';
  for (const { path } of installedFiles(['md', 'json', 'ts', 'mjs'])) {
    if (whole.length > CORPUS_LENGTH) break;
    whole += `${readFileSync(path, 'utf8')}\n`;
  }
  const pieces: string[] = [];
  for (let start = 0; start + PIECE_LENGTH <= whole.length; start += PIECE_LENGTH) {
    // A copy is a string of its own, as a tool's result is, where a slice would be a view of the whole.
    pieces.push(Buffer.from(whole.slice(start, start + PIECE_LENGTH)).toString());
  }
  return pieces;
}

async function runSecretlint(pieces: readonly string[]): Promise<void> {
  const config = { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend', rule: creator }] };
  for (const content of pieces) {
    await lintSource({ source: { content, filePath: 'output.txt', contentType: 'text' }, options: { config } });
  }
}

async function benchThroughput(redactor: Redactor, pieces: readonly string[], mebibytes: number): Promise<void> {
  const ours: number[] = [];
  const peer: number[] = [];
  for (let round = 0; round < THROUGHPUT_ROUNDS; round++) {
    ours.push(timed(() => pieces.map((piece) => redactor.text(piece))));
    peer.push(await timedAsync(() => runSecretlint(pieces)));
  }
  row('secretlint, recommended preset', milliseconds(median(peer) / mebibytes));
  row('hol-guard', milliseconds(median(ours) / mebibytes));
  row('throughput / secretlint', `${(median(peer) / median(ours)).toFixed(1)}x`);
}

function timeOnRepeated(redactor: Redactor, piece: string, mebibytes: number): number {
  const redact = (): string => redactor.text(piece.repeat((mebibytes * MEBIBYTE) / piece.length));
  return median(Array.from({ length: ROUNDS }, () => timed(redact)));
}

function benchHostileInput(redactor: Redactor): void {
  const smallMebibytes = 0.5;
  const largeMebibytes = 4 * smallMebibytes;
  const times = [...HOSTILE_PIECES, SHARED_START, 'SERVICE_1'].map((piece) => ({
    small: timeOnRepeated(redactor, piece, smallMebibytes),
    large: timeOnRepeated(redactor, piece, largeMebibytes),
  }));
  const slowest = Math.max(...times.map(({ large }) => large));
  const growths = times.filter(({ large }) => large > MEASURABLE_MS).map(({ small, large }) => large / small);
  row('hostile input, slowest kind', milliseconds(slowest / largeMebibytes));
  row('hostile input, worst time for 4x the size', `${Math.max(...growths).toFixed(1)}x`);
}

export async function benchRedaction(sandbox: Sandbox): Promise<void> {
  const pieces = corpusPieces();
  const whole = pieces.join('');
  const mebibytes = whole.length / MEBIBYTE;
  for (const [name, redactor] of Object.entries(redactorsToTime())) {
    heading(`Redaction with ${name}, per MiB of ${mebibytes.toFixed(0)} MiB of installed packages`);
    await benchThroughput(redactor, pieces, mebibytes);
    benchHostileInput(redactor);
  }
  heading('Redaction as a command');
  const { command } = compare({ command: sandbox.node([CLI, 'redact'], whole) }, ROUNDS);
  row(`hol-guard redact, ${mebibytes.toFixed(0)} MiB`, milliseconds(command));
}
