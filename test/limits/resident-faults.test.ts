import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, Sandbox } from '../helpers/sandbox.ts';

// `PROPERTY_RUNS` is the number of calls, and `PROPERTY_SEED` varies the faults.
const CALLS = Number(process.env.PROPERTY_RUNS ?? 2000);
const SEED = Number(process.env.PROPERTY_SEED ?? 17);
/** The shortest time that a harness waits for a hook. */
const HARNESS_TIMEOUT_MS = 25_000;

test('whatever befalls the resident, a launcher or the disk, each call has its verdict and one receipt', {
  timeout: 30 * 60_000,
}, async () => {
  const box = new Sandbox().commit({ 'src/a.ts': 'a' }).write({ 'src/a.ts': 'unsaved' });
  // In a mount namespace of its own, the run can fill a small disk and make it read-only.
  const script = [process.execPath, resolve('test/limits/resident-faults/run.mjs'), CLI, String(CALLS), String(SEED)];
  const run = await box.runAsync('unshare', ['--map-root-user', '--mount', ...script]);
  expect(run).toMatchObject({ status: 0, stderr: '' });

  const { problems, slowestMs, ...counts } = JSON.parse(run.stdout);
  console.log({ slowestMs, ...counts });
  expect(problems).toEqual([]);
  expect(slowestMs).toBeLessThan(HARNESS_TIMEOUT_MS / 2);
  expect(counts.calls).toBeGreaterThanOrEqual(CALLS);
  expect(counts.approvalsUsed).toBeGreaterThan(0);
  expect(counts.unrecordedAndSaidSo).toBeGreaterThan(0);
  expect(Math.min(...Object.values(counts.faults))).toBeGreaterThan(0);
});
