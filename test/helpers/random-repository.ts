import fc from 'fast-check';

// Names are written as Bash words, since one of them is not UTF-8.
const TRACKED = [
  'top.txt',
  'src/a.txt',
  'src/b.txt',
  'src/deep/c.txt',
  'build/make.sh',
  'k8s/svc.yaml',
  "'docs/a b.md'",
];
const UNTRACKED = [
  'notes.md',
  'src/new/d.txt',
  'src/build/compile.ts',
  'k8s/pods/api.yaml',
  'out/report.md',
  'guide',
  'plan/draft.md',
  "$'src/caf\\xe9.txt'",
  "$'docs/two\\nlines.md'",
  '\'docs/[id] "é".md\'',
  './-rf',
];
const IGNORED = [
  '.env',
  'src/.env',
  'data/app.sqlite',
  'data/cache/w.bin',
  'dist/out.js',
  'dist/app.sqlite',
  'node_modules/pkg/index.js',
  'src/debug.log',
];
const IGNORE_RULES = '.env data/ dist/ node_modules/ *.log';

/** What only the branch `other` has. Each is in the way of an untracked or ignored file above. */
const ONLY_ON_OTHER = ['notes.md', 'src/.env', 'guide/intro.md', 'plan'];

const USER_CONFIG = `[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
[protocol "file"]
allow = always
`;

/** `put` gives each version of a file content that no other has. */
const PRELUDE = `set -e
versions=0
put() { case $1 in */*) mkdir -p -- "\${1%/*}";; esac; echo "VERSION=$((++versions))" > "$1"; }
save() { git add -A && git commit -qm "$1"; }`;

const CHANGES = {
  edited: (file) => `put ${file}`,
  staged: (file) => `put ${file}; git add ${file}`,
  stagedThenEdited: (file) => `put ${file}; git add ${file}; put ${file}`,
  stagedThenDeleted: (file) => `put ${file}; git add ${file}; rm ${file}`,
  deleted: (file) => `rm ${file}`,
  madeExecutable: (file) => `chmod +x ${file}`,
  untrackedThenEdited: (file) => `git rm -q --cached ${file}; put ${file}`,
  assumedUnchanged: (file) => `git update-index --assume-unchanged ${file}`,
  assumedUnchangedThenEdited: (file) => `git update-index --assume-unchanged ${file}; put ${file}`,
  skippedThenEdited: (file) => `git update-index --skip-worktree ${file}; put ${file}`,
};

const SUBMODULE_STATES = {
  clean: '',
  edited: 'put lib/l.txt',
  untracked: 'put lib/new.txt',
  secret: 'put lib/.env',
};

const CONFLICT_STATES = {
  untouched: '',
  resolved: 'put shared.txt',
  resolvedAndStaged: 'put shared.txt; git add shared.txt',
};

const oneOf = (names) => fc.constantFrom(...names);
const sometimes = (arbitrary) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const few = (arbitrary) => fc.uniqueArray(arbitrary, { maxLength: 2, selector: (each) => each.file ?? each });

/**
 * Plans of repositories, for `buildRepository`. Each has the branches `main` (two commits or more), `base` (its first),
 * `other` (adds files) and `rival` (conflicts with `main`). A plan holds little work, so that many commands lose none.
 */
export const repositoryPlans = fc.record(
  {
    changes: few(fc.record({ file: oneOf(TRACKED), how: oneOf(Object.keys(CHANGES)) }, { noNullPrototype: true })),
    untracked: few(oneOf(UNTRACKED)),
    ignored: few(oneOf(IGNORED)),
    stagesNewFile: sometimes(fc.constant(true)),
    stashes: fc.integer({ min: 0, max: 2 }),
    tagged: fc.subarray(['main', 'other', 'rival']),
    submodule: sometimes(oneOf(Object.keys(SUBMODULE_STATES))),
    conflict: sometimes(
      fc.record(
        { command: oneOf(['merge', 'rebase', 'cherry-pick']), state: oneOf(Object.keys(CONFLICT_STATES)) },
        { noNullPrototype: true },
      ),
    ),
  },
  { noNullPrototype: true },
);

/** Builds a plan in a sandbox's empty project. It also gives the scratch home a git identity, for later commands. */
export function buildRepository(box, plan) {
  box.write({ '~/.gitconfig': USER_CONFIG });
  const script = [PRELUDE, ...historyOf(plan), ...unsavedWorkOf(plan)].join('\n');
  const { status, stderr } = box.run('bash', ['-c', script]);
  if (status !== 0) throw new Error(`the repository could not be built: ${stderr}\n${script}`);
  return box;
}

function historyOf({ submodule, tagged, stashes }) {
  const addSubmodule = [
    'git init -q ../lib; put ../lib/l.txt; echo .env > ../lib/.gitignore; (cd ../lib; save Library)',
    'git submodule add -q ../lib lib',
  ];
  return [
    `git init -q; echo '${IGNORE_RULES.replaceAll(' ', '\n')}' > .gitignore`,
    ...[...TRACKED, 'shared.txt'].map(CHANGES.edited),
    ...(submodule ? addSubmodule : []),
    'save Start; git branch base',
    'git checkout -qb other',
    ...ONLY_ON_OTHER.map((file) => `put ${file}; git add -f ${file}`),
    'put src/a.txt; save Other',
    'git checkout -qb rival base; put shared.txt; put rival.txt; save Rival',
    'git checkout -q main; put shared.txt; save Second',
    ...tagged.map((branch) => `git tag at-${branch} ${branch}`),
    ...Array.from({ length: stashes }, () => 'put top.txt; git stash -q'),
  ];
}

function unsavedWorkOf({ conflict, changes, untracked, ignored, stagesNewFile, submodule }) {
  return [
    ...(conflict ? [`git ${conflict.command} rival || true`, CONFLICT_STATES[conflict.state]] : []),
    ...changes.map(({ file, how }) => CHANGES[how](file)),
    ...(stagesNewFile ? [CHANGES.staged('src/added.txt')] : []),
    ...[...untracked, ...ignored].map(CHANGES.edited),
    ...(submodule ? [SUBMODULE_STATES[submodule]] : []),
  ];
}
