// Commits the built package to the branch `release`, since dsh refuses to build a package that it takes from git.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { packedInto } from './packed.mjs';

const root = join(import.meta.dirname, '..');
const repository = resolve(process.argv[2] ?? root);
const BRANCH = 'refs/heads/release';

const scratch = mkdtempSync(join(tmpdir(), 'hol-guard-release-'));
const tree = join(scratch, 'tree');

function git(...args) {
  // An index of its own leaves the checkout as it is.
  const env = { GIT_INDEX_FILE: join(scratch, 'index') };
  return execaSync('git', args, { cwd: repository, env }).stdout;
}

try {
  packedInto(tree);
  const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  writeFileSync(join(tree, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);

  git('--work-tree', tree, 'add', '--all', '--force');
  const previous = git('for-each-ref', '--format=%(objectname)', BRANCH);
  const parent = previous ? ['-p', previous] : [];
  const commit = git('commit-tree', git('write-tree'), ...parent, '-m', `Release ${manifest.version}`);
  git('update-ref', BRANCH, commit, previous);
  console.log(`The branch "release" now holds ${manifest.version}, built: ${git('rev-parse', '--short', commit)}`);
} finally {
  rmSync(scratch, { recursive: true });
}
