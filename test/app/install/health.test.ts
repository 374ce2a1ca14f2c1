import { createHash } from 'node:crypto';
import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Sandbox } from '../../helpers/sandbox.ts';

const MODULE = '~/.claude/skills/hol-guard-masking/hooks/register.js';
const RECORD = '~/.hol-guard/machine.json';
const OTHER_TEXT = '// As another version wrote it.\n';

/** An install whose plugin module has other text, and whose record `change` may adjust. */
function withOtherModule(change) {
  const box = new Sandbox();
  box.cli('install', 'claude-code');
  const record = JSON.parse(box.read(RECORD));
  change(record.installations['claude-code'], box);
  return box.write({ [MODULE]: OTHER_TEXT, [RECORD]: record });
}

const OUTDATED = { setup_status: 'protected', warnings: [expect.stringContaining('doctor --repair')] };
const BROKEN = { setup_status: 'broken', problems: [expect.stringContaining('register.js is missing or out of date')] };

test('a plugin that another version installed still protects, and one that has been edited does not', () => {
  const box = withOtherModule(({ ownFileHashes }, box) => {
    ownFileHashes[box.path(MODULE)] = createHash('sha256').update(OTHER_TEXT).digest('hex');
  });
  expect(box.json('doctor', 'claude-code')).toMatchObject(OUTDATED);
  box.write({ [MODULE]: `${OTHER_TEXT}// Edited.` });
  expect(box.json('doctor', 'claude-code')).toMatchObject(BROKEN);
  expect(box.json('doctor', 'claude-code', '--repair')).toMatchObject({ setup_status: 'protected', warnings: [] });
});

test('where the record has no hashes, a plugin counts as edited if it is newer than the install', () => {
  const box = withOtherModule((installation) => {
    installation.ownFileHashes = undefined;
    installation.time = '2026-01-01T00:00:00.000Z';
  });
  expect(box.json('doctor', 'claude-code')).toMatchObject(BROKEN);
  utimesSync(box.path(MODULE), new Date('2026-01-01T00:00:01Z'), new Date('2026-01-01T00:00:01Z'));
  expect(box.json('doctor', 'claude-code')).toMatchObject(OUTDATED);
});
