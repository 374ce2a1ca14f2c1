import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRequest } from '../../src/resident/call.ts';

const shellValue = fc.string({ unit: 'binary' }).map((text) => text.replaceAll('\0', ''));

test('a request reads back as it was written, and no start of it passes for a whole one', () => {
  const property = fc.property(shellValue, shellValue, fc.array(shellValue), (folder, payload, args) => {
    const fields = [folder, '/home', folder, '', payload, String(args.length + 1), 'hook', ...args];
    const text = fields.map((field) => `${field}\0`).join('');
    expect(parseRequest(text)).toMatchObject({ cwd: folder, env: { CLAUDE_PROJECT_DIR: folder }, payload, args });
    for (let length = 0; length < text.length; length++) expect(parseRequest(text.slice(0, length))).toBeUndefined();
  });
  fc.assert(property, { seed: 17, numRuns: 200 });
});
