import { rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { benchGrowth } from './growth.ts';
import { benchDsh, benchHarnesses } from './harnesses.ts';
import { benchHook } from './hook.ts';
import { benchMcp } from './mcp.ts';
import { benchRedaction } from './redaction.ts';
import { benchLargeCommands, benchReview } from './review.ts';
import { Sandbox } from './sandbox.ts';
import { benchScale } from './scale.ts';
import { benchScan } from './scan.ts';

const SECTIONS: Record<string, (sandbox: Sandbox) => unknown> = {
  hook: benchHook,
  harnesses: benchHarnesses,
  review: benchReview,
  dsh: benchDsh,
  large: benchLargeCommands,
  growth: benchGrowth,
  mcp: benchMcp,
  redaction: benchRedaction,
  scan: benchScan,
  scale: benchScale,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
const sandbox = new Sandbox();
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}`);
try {
  for (const name of wanted) {
    const section = SECTIONS[name];
    if (!section) throw new Error(`No section "${name}". There are: ${Object.keys(SECTIONS).join(', ')}.`);
    await section(sandbox);
  }
} finally {
  rmSync(sandbox.root, { recursive: true });
}
