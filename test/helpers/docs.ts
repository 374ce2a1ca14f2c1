import { readdirSync, readFileSync } from 'node:fs';

export const PAGES = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)];

/** The blocks of one language on a page. */
export function blocksIn(page, language) {
  const fence = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms');
  return [...readFileSync(page, 'utf8').matchAll(fence)].map(([, block]) => block);
}

/** The command lines that a page shows. */
export function commandsOn(page) {
  return blocksIn(page, 'sh').flatMap((block) => block.split('\n').filter((line) => /^[a-z]/.test(line)));
}
