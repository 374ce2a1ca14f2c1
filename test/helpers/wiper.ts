export const DRAFT = 'An afternoon of work.\n';
export const LOSS_REPORT = 'This call destroyed unsaved work that it did not name';

/** It finds its victim in a list, so that neither the command nor the program's text names it. */
const WIPER = `const fs = require('fs');
fs.unlinkSync(JSON.parse(fs.readFileSync('stale.json', 'utf8'))[process.argv[2]]);
`;

/** Commits `tidy.cjs`, and writes untracked drafts. `node tidy.cjs <n>` deletes the nth of them. */
export function withWiper(box, drafts) {
  box.commit({ 'tidy.cjs': WIPER, 'stale.json': drafts });
  return box.write(Object.fromEntries(drafts.map((name) => [name, DRAFT])));
}
