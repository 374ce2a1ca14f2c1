import { join } from 'node:path';
import { execa } from 'execa';

const WHAT_COVERAGE_COUNTS = `
Coverage counts only the code that tests import and call in their own process.
It leaves out the built CLI, hook and MCP server, which many tests start as programs,
so a file that only those programs reach shows as uncovered even when it is tested.
`;

/** Vitest's global setup. */
export default function setup(project) {
  // Each project inherits this setup, and once is enough.
  if (!project.isRootProject()) return;
  // Many tests start the built CLI, so in watch mode a change has to reach `dist/` first.
  project.onTestsRerun(async () => {
    await execa(process.execPath, [join(import.meta.dirname, 'prepare.mjs')], { stderr: 'inherit', reject: false });
  });
  if (project.globalConfig.coverage.enabled) console.log(WHAT_COVERAGE_COUNTS);
}
