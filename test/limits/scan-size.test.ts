import { truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLI, Sandbox } from '../helpers/sandbox.ts';
import { CAN_CAP_MEMORY, MEBIBYTE, MEMORY_CAP } from './memory-cap.ts';

const skill = () => new Sandbox().write({ 'SKILL.md': '---\nname: a\ndescription: b\n---\n' });
const scan = (box) => box.runUnder(MEMORY_CAP, [process.execPath, CLI, 'scan']);

describe.runIf(CAN_CAP_MEMORY)('in 512 MB of memory', () => {
  test('a scan names a file that is too large', () => {
    const box = skill().write({ 'huge.js': '' });
    truncateSync(box.path('huge.js'), 2048 * MEBIBYTE);
    expect(scan(box)).toMatchObject({ status: 0, stdout: expect.stringContaining('huge.js (over 32 MB)') });
  });

  test('a scan refuses a folder with too many files', () => {
    const box = skill();
    box.run('sh', ['-c', 'seq 200001 | xargs touch'], { reject: true });
    expect(scan(box)).toMatchObject({ status: 1, stderr: expect.stringContaining('more than 200000 files') });
  });
});
