import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { secretsOfData } from '../../../src/engine/call-secrets/index.ts';
import { CallSecrets } from '../../../src/engine/call-secrets/search.ts';
import { Redactor } from '../../../src/engine/redact/redactor.ts';
import { MASK } from '../../../src/model/mask.ts';
import { judge } from '../../helpers/judge.ts';

const DIALECTS = { ps: 'powershell', cmd: 'cmd' };
const SECRETS = ['Vq7mKz2RtLw9Xb4N', 'kx7Qz', 'moonlitharbour', 'Пароль.9z'];

function rowsOf(name) {
  const lines = readFileSync(new URL(name, import.meta.url), 'utf8').split('\n');
  return lines.filter((line) => line !== '' && !line.startsWith('#'));
}

function masked(secrets, text) {
  const knownValues = new CallSecrets().add(secrets, text).detector;
  return new Redactor(() => new Uint8Array(32), { knownValues }).text(text).replace(MASK, '█');
}

function secretsOfRow(row) {
  const [, shell, command] = /^(?:(ps|cmd): )?(.*)$/s.exec(row);
  return judge({ kind: 'shell', dialect: DIALECTS[shell] ?? 'bash', command }).secrets();
}

const recorded = (row) => masked(secretsOfRow(row), row);

test.each(SECRETS)('%s is hidden wherever a program takes a secret', (secret) => {
  const rows = rowsOf('hidden.txt').map((row) => row.replaceAll('@@', secret));
  expect(rows.map(recorded).filter((text) => text.includes(secret))).toEqual([]);
});

test('what only looks like a secret is not taken for one', () => {
  const isMasked = (row) => {
    const spans = [];
    new CallSecrets().add(secretsOfRow(row), row).detector(row, spans);
    return spans.length > 0;
  };
  expect(rowsOf('shown.txt').filter(isMasked)).toEqual([]);
});

test.each([
  ['mongosh -u shop -p shop shop', 'mongosh -u shop -p █ shop'],
  ['7z x -pabc a.7z abc', '7z x -p█ a.7z abc'],
  ['echo shop | sudo -S ls /srv/shop', 'echo █ | sudo -S ls /srv/shop'],
  [`unzip -P 'a b'\\''c$' a.zip`, `unzip -P '█$' a.zip`],
  ['unzip -P "$1"\'$Xk29fLq8^\' a.zip', 'unzip -P "$1"\'█\' a.zip'],
  ['chpasswd <<EOF\nann:Xk29fLq8\nbob:Zr41mmQp\nEOF', 'chpasswd <<EOF\nann:█\nbob:█\nEOF'],
  ['mongosh -p \\\n  Xk29\\\nfLq8 shop', 'mongosh -p \\\n  █ shop'],
  ['deployer -u ann -p Xk29fLq8 --key Zr41mmQpXk29', 'deployer -u ann -p █ --key █'],
  ["mongosh -p '$ummer2026'", "mongosh -p '█'"],
  ['X_TOKEN=notes rm -r notes', 'X_TOKEN=█ rm -r notes'],
])('%j is recorded as %j', (command, expected) => {
  expect(recorded(command)).toBe(expected);
});

test.each([
  { login: { pw: 'Xk29 "fLq8' } },
  { variables: [{ name: 'DB_PASSWORD', value: 'Xk29 fLq8' }] },
  { headers: [['X-Api-Key', 'Xk29fLq8']] },
  { element: 'Password input field', text: 'Xk29fLq8' },
  { command: "unzip -P 'Xk29 \"fLq8' a.zip" },
  { command: ['mongosh', '-p', 'Xk29fLq8'] },
  { command: 'npx', args: ['-y', 'server', '--access-key', 'Xk29fLq8'] },
  { url: 'https://ann:a/Xk29fLq8@h.test/mcp' },
])('the secret in %j is hidden', (input) => {
  expect(masked(secretsOfData(input), JSON.stringify(input))).not.toMatch(/Xk29|fLq8/);
});
