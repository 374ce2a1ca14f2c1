import { readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';

export const PAGES = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...fastGlob.sync('docs/**/*.md').sort()];

const CODE_BLOCK = /^```(?<language>\w*)\n(?<code>.*?)^```/gms;

/** The code blocks of one language on a page. */
export function blocksIn(page, language) {
  const blocks = [...readFileSync(page, 'utf8').matchAll(CODE_BLOCK)].map(({ groups }) => groups);
  return blocks.filter((block) => block.language === language).map(({ code }) => code);
}

/** The command lines that a page shows. */
export function commandsOn(page) {
  const lines = blocksIn(page, 'sh').flatMap((block) => block.split('\n'));
  return lines.filter((line) => /^[a-z]/.test(line));
}
