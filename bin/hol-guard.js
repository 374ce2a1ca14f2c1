#!/usr/bin/env node
try {
  require('../dist/boot.cjs');
} catch (error) {
  // Exit 2 is a denial to a harness that runs this as its hook.
  console.error(`hol-guard cannot start: ${error.message.split('\n')[0]}. In a checkout, run "npm run build".`);
  process.exitCode = 2;
}
