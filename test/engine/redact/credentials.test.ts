import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../../src/engine/redact/redactor.ts';
import { MASK } from '../../../src/model/mask.ts';
import { githubToken, randomText } from '../../helpers/fake-keys.ts';

const redactor = new Redactor(() => Buffer.from('test key'));
const secret = `${randomText(18)}7`;

test.each([
  `export API_TOKEN=${secret}`,
  `PGPASSWORD='${secret}' psql`,
  `{"client_secret":"${secret}"}`,
  `curl -d "{\\"password\\": \\"${secret}\\"}"`,
  `password: ${secret}`,
  `tool --api-key ${secret}`,
  `tool --password=${secret}`,
  `curl -H 'Authorization: Bearer ${secret}'`,
  `curl -H "x-api-key: ${secret}"`,
  `curl -u dev:${secret} https://example.com`,
  `curl "https://example.com/?access_token=${secret}&a=1"`,
  `psql postgres://dev:${secret}@db/shop`,
  `mysql -u root -p${secret}`,
  `echo sk-${secret}${secret}`,
  `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${secret}${secret}\n`,
])('masks the value in %s', (text) => {
  expect(redactor.text(text)).not.toContain(secret);
  expect(redactor.text(text)).toMatch(MASK);
});

test.each([
  'export API_TOKEN=$OTHER_TOKEN',
  'password: string',
  'token = getToken()',
  'api_key: "your-key-here"',
  'git checkout 3f786850e387550fdab836ed7e6dc881de23001b',
  'pip install sk-learn-contrib-lightning-extras',
  'ssh://git@example.com:22/a.git',
  'mysql -u root -p shop',
])('leaves %s alone', (text) => expect(redactor.text(text)).toBe(text));

test('a token is masked in any surroundings, equal values alike, and masking twice changes nothing', () => {
  const separator = fc.constantFrom(' ', '\n', '"', '=', '/', '\\n', '%20', '中');
  const property = fc.property(fc.string(), separator, fc.nat(999), fc.string(), (before, gap, seed, after) => {
    const token = githubToken(seed);
    const masked = redactor.text(`${before}${gap}${token} ${token} ${after}`);
    expect(masked).not.toContain(token.slice(4, 20));
    expect(masked).toContain(redactor.text(token));
    expect(redactor.text(masked)).toBe(masked);
  });
  fc.assert(property, { seed: 20270102, numRuns: 500 });
});
