import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';

// Says what a command lost, from the disk and git before and after it. It shares no code with the guard.
// Names are held as Latin-1, so that any bytes survive.

const PRECIOUS = /(?:^|\/)\.env$|\.sqlite$/;

/** One line for each fact, in the project and then in its submodule, whose history is in the project's `.git`. */
const FACTS = `
facts() {
  commits="$(git rev-list --branches --tags --remotes) $(git stash list --format=%H)"
  for commit in $commits; do echo "commit $commit"; done
  # A stash has its staged and untracked files in further parents.
  for tree in $(git rev-list $commits); do git ls-tree -r $tree; done |
    awk '{ print "saved", $1, $3 }'
  git ls-tree -r AUTO_MERGE | awk '{ print "merged", $1, $3 }'
  git ls-files -s | awk '$3 == 0 && $1 != 160000 { print "staged", $1, $2 }'
}
facts
if [ -d .git/modules/lib ]; then GIT_DIR=.git/modules/lib GIT_WORK_TREE=. facts; fi
git ls-files -z --others --ignored --exclude-standard | xargs -0 -r printf 'ignored %s\\n'`;

function filesIn(root, below = '') {
  const pathOf = (name) => Buffer.from(`${root}/${name}`, 'latin1');
  return readdirSync(pathOf(below), 'latin1').flatMap((entry) => {
    const name = below + entry;
    const stats = lstatSync(pathOf(name));
    if (entry === '.git') return [];
    if (stats.isDirectory()) return filesIn(root, `${name}/`);
    const content = readFileSync(pathOf(name));
    const hash = createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
    return [{ name, version: `${stats.mode & 0o100 ? 100755 : 100644} ${hash}` }];
  });
}

export function contentsOf(box) {
  const lines = box.run('bash', ['-c', FACTS]).stdout.split('\n');
  const facts = (kind) =>
    new Set(lines.filter((line) => line.startsWith(`${kind} `)).map((line) => line.slice(kind.length + 1)));
  return {
    files: filesIn(box.project),
    commits: facts('commit'),
    saved: facts('saved'),
    staged: facts('staged'),
    merged: facts('merged'),
    ignored: facts('ignored'),
  };
}

/** Uncommitted versions that left the disk or the index, and commits and stashes that no ref holds any more. */
export function lostBetween(before, after) {
  const onDisk = new Set(after.files.map(({ version }) => version));
  const isGone = (version) => !before.saved.has(version) && !after.saved.has(version) && !onDisk.has(version);
  const matters = (name) => !before.ignored.has(name) || PRECIOUS.test(name);
  return [
    ...before.files.filter(({ name, version }) => matters(name) && isGone(version)).map(({ name }) => name),
    ...[...before.staged]
      .filter((version) => isGone(version) && !after.staged.has(version))
      .map((version) => `staged ${version}`),
    ...[...before.commits].filter((commit) => !after.commits.has(commit)).map((commit) => `commit ${commit}`),
  ];
}
