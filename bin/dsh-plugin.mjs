// The entry that dsh loads when this package is added as a bundle.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const engine = createRequire(import.meta.url)('../dist/plugins.cjs');
const program = fileURLToPath(new URL('hol-guard.js', import.meta.url));

export const name = 'hol-guard';
export const inject = ['tools', 'systemPrompt'];
export const apply = (context, config) => engine.applyToDsh(context, config, { program });
