import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';

const WHAT_COVERAGE_COUNTS = `
Coverage counts only the code that tests import and call in their own process.
It leaves out the built CLI, hook and MCP server, which many tests start as programs,
so a file that only those programs reach shows as uncovered even when it is tested.
`;

/** Of this run's sandboxes, since another run may be going on. */
const SCRATCH_PREFIX = `hol-guard-test-${process.pid.toString(36)}-`;

/** A resident notices within a second that its folder has gone. */
const EXIT_WAIT_MS = 3000;

/** The residents whose scratch home a test has removed. */
async function strayResidents() {
  if (process.platform === 'win32') return [];
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'args=']);
  const folders = stdout.split('\n').flatMap((line) => /\/resident\.cjs (.*)$/.exec(line)?.[1] ?? []);
  return folders.filter((folder) => folder.includes(SCRATCH_PREFIX) && !existsSync(folder));
}

async function checkNoResidentIsLeft() {
  const strays = await strayResidents();
  if (strays.length > 0) await delay(EXIT_WAIT_MS);
  const left = (await strayResidents()).filter((folder) => strays.includes(folder));
  if (left.length === 0) return;
  process.exitCode = 1;
  throw new Error(`Tests left residents running for: ${left.join(', ')}`);
}

/** Vitest's global setup. It returns the teardown. */
export default function setup(project) {
  // Each project inherits this setup, and once is enough.
  if (!project.isRootProject()) return undefined;
  process.env.SCRATCH_PREFIX = SCRATCH_PREFIX;
  // Many tests start the built CLI, so in watch mode a change has to reach `dist/` first.
  project.onTestsRerun(async () => {
    await execa(process.execPath, [join(import.meta.dirname, 'prepare.mjs')], { stderr: 'inherit', reject: false });
  });
  if (project.globalConfig.coverage.enabled) console.log(WHAT_COVERAGE_COUNTS);
  return checkNoResidentIsLeft;
}
