import { parseIfJson } from '../../formats/json.ts';
import { isJsonObject } from '../../model/json.ts';
import type { Invocation, Program } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { assignmentIn, concat, literal } from '../interpreter/value.ts';
import {
  abbreviated,
  argumentsFrom,
  type Behaviour,
  CONTAINS_COMMAND,
  type Handler,
  harmless,
  type ProgramTable,
  printsToken,
  program,
  verbs,
} from './declare.ts';
import { runPackageScript, runPackageTasks } from './package-scripts.ts';
import { editsConfig, installsPackages, removesPackages, runPackage, runsPackage } from './packages.ts';
import type { ProgramSpec } from './verb-options.ts';
import { inWorkspaces } from './workspaces.ts';

const PUBLISHES = 'resource.publish';

const JAVASCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const FOLDER_OPTIONS = '--prefix -C --dir --cwd';

const SHARED_VALUED = `${FOLDER_OPTIONS} --registry --tag --otp --location --access --loglevel --cache --userconfig --omit
  --include --script-shell --reporter`;
const SHARED_FLAGS = `-g --global -s --silent -q --quiet -y --yes -f --force --json --dry-run --if-present --ignore-scripts
  --offline --prefer-offline --verbose --production -D --save-dev -E --save-exact -O --save-optional --provenance`;

function inFolder(invocation: Invocation, options: Options): Invocation {
  return invocation.elsewhere({ folder: options.value(FOLDER_OPTIONS), stdout: invocation.context.stdout });
}

/** The program as run in each package that its options select. To pnpm, `-w` is a switch, and so selects none. */
function inPackages(invocation: Invocation, options: Options): Invocation[] {
  const selectors = options.values(invocation.name === 'npm' ? '-w --workspace' : '-F --filter --scope');
  return inWorkspaces(inFolder(invocation, options), selectors);
}

/** pnpm, yarn and bun take a script, or else a program from `node_modules`, with or without `run`. */
const runsScriptOrProgram: Handler = (invocation, options, [name]) => {
  if (!name) return;
  const args = argumentsFrom(invocation, name)
    .slice(1)
    .filter(({ text }) => text !== '--');
  for (const there of inPackages(invocation, options)) {
    if (invocation.name === 'bun' && (JAVASCRIPT_FILE.test(name.text) || name.text === '-'))
      there.run([literal('node'), name, ...args]);
    else if (!runPackageScript(there, name.text, args)) there.run([name, ...args]);
  }
};

/** npm keeps the options before `--` for itself. */
const runsScript: Handler = (invocation, options, [name, ...args]) => {
  if (name) for (const there of inPackages(invocation, options)) runPackageScript(there, name.text, args);
};

const installs: Handler = (invocation, options, packages) => {
  installsPackages(invocation, options, packages);
  if (packages.length > 0 || options.has('--ignore-scripts')) return;
  for (const name of ['install', 'prepare']) runPackageScript(inFolder(invocation, options), name, []);
};

const executes: Handler = (invocation, options, command) => {
  // All that it prints is the command's.
  invocation.hasPrinted = true;
  // Yarn and Bun take a line of shell here, as pnpm does when asked to.
  const isShell =
    options.has('--shell-mode') || (invocation.name === 'pnpm' ? options.has('-c') : command.length === 1);
  for (const there of inPackages(invocation, options)) {
    if (isShell && invocation.name !== 'npm') there.shell(concat(command, ' '));
    else runsPackage(there, options, command);
  }
};

/** `pkg set scripts.name=…` writes a script that a later step may run. */
const setsFields: Handler = (invocation, _options, fields) => {
  const added = fields.flatMap((field) => {
    const [key, script] = assignmentIn(field) ?? [];
    return script && key?.startsWith('scripts.') ? [[key.slice('scripts.'.length), script.text]] : [];
  });
  if (added.length === 0) return;
  const file = literal('package.json');
  const manifest = parseIfJson(invocation.readText(file).text);
  const kept = isJsonObject(manifest) && isJsonObject(manifest.scripts) ? manifest.scripts : {};
  invocation.write(file, literal(JSON.stringify({ scripts: { ...kept, ...Object.fromEntries(added) } })), 'edit');
};

/** For a verb that runs another of the same program's commands in each workspace. */
const repeats: Handler = (invocation, _options, command) => invocation.run([literal(invocation.name), ...command]);

const repeatsInWorkspace: Handler = (invocation, options, command) => {
  // All that it prints is the command's.
  invocation.hasPrinted = true;
  for (const there of inWorkspaces(inFolder(invocation, options), options.operands.slice(1, 2)))
    repeats(there, options, command);
};

/** For a task runner. Without a selector it runs the script in every package, which we cannot list. */
const runsInSelected: Handler = (invocation, options, names) => {
  for (const name of options.has('-F --filter --scope') ? names : []) runsScript(invocation, options, [name]);
};

/** The verbs that pnpm and Yarn take over from npm. */
const REGISTRY_VERBS: Readonly<Record<string, Behaviour>> = {
  'pkg set': setsFields,
  'dist-tag|dist-tags rm|remove|del': PUBLISHES,
  'token create': printsToken,
  'token revoke|rm|remove|delete': 'resource.infrastructure',
  'owner|author|org|team rm|remove|destroy': 'resource.infrastructure',
  'access public': PUBLISHES,
  'access set status=public': PUBLISHES,
  'config|c set|delete|del|rm|unset|edit': editsConfig('.npmrc'),
  set: editsConfig('.npmrc'),
  'config|c get *_auth*|*password|*authtoken': printsToken,
  'get *_auth*|*password': printsToken,
};

// npm accepts any start of a command that no other shares.
const NPM_RUN = `${abbreviated('run-script', 'run')}|rum|urn|ur`;
const NPM_EXEC = 'exec|exe|x';
const NPM_LIFECYCLE = 'test|start|stop|restart';
const NPM_UNINSTALL = `${abbreviated('uninstall', 'uni')}|${abbreviated('unlink', 'unl')}|${abbreviated('remove', 'rem')}|un|rm|r`;
const NPM_INSTALL = `${abbreviated('install', 'i')}|isnt|isnta|isntal|isntall|add|ci|ic|clean-install|it|install-test`;

const npm = verbs(
  {
    [abbreviated('publish', 'pu')]: PUBLISHES,
    [`${abbreviated('unpublish', 'unp')}|${abbreviated('deprecate', 'dep')}`]: PUBLISHES,
    ...REGISTRY_VERBS,
    [NPM_UNINSTALL]: removesPackages,
    [NPM_INSTALL]: installs,
    [NPM_EXEC]: executes,
    explore: (invocation, _options, [, ...command]) => invocation.shell(concat(command, ' ')),
    [NPM_RUN]: runsScript,
    't|tst': (invocation, options, args) => runsScript(invocation, options, [literal('test'), ...args]),
    [NPM_LIFECYCLE]: (invocation, options) => runsScript(invocation, options, options.operands),
  },
  {
    valued: `${SHARED_VALUED} -w --workspace`,
    flags: `${SHARED_FLAGS} -h --workspaces --include-workspace-root --legacy-peer-deps --foreground-scripts -S --save`,
    byVerb: {
      [NPM_EXEC]: { valued: '--package -c --call', ignoresDryRun: true },
      [`${NPM_RUN}|${NPM_LIFECYCLE}|t|tst|explore|config|c|set`]: { ignoresDryRun: true },
    },
  },
);

const OWN_VERBS = `add|link|init|create|update|up|upgrade|info|view|why|ls|list|audit|outdated|pack|config|patch|cache|store|env|pm`;
const REMOVING_VERBS = 'uninstall|remove|rm|un|uni|unlink';

function otherManager(own: Readonly<Record<string, ProgramSpec>>): Program {
  return verbs(
    {
      'publish|unpublish|deprecate': PUBLISHES,
      'npm publish': PUBLISHES,
      ...REGISTRY_VERBS,
      [REMOVING_VERBS]: removesPackages,
      'install|i|ci': installs,
      add: installsPackages,
      'exec|x|dlx': executes,
      'global|recursive|multi|m': repeats,
      'workspace *': repeatsInWorkspace,
      'workspaces foreach': repeats,
      'workspaces run': runsScriptOrProgram,
      [`${OWN_VERBS}|workspaces`]: harmless,
      'run|run-script': runsScriptOrProgram,
      '': runsScriptOrProgram,
    },
    {
      valued: `${SHARED_VALUED} -F --filter --workspace-concurrency --package --env-file`,
      flags: `${SHARED_FLAGS} -r --recursive -w --workspace-root --parallel --stream --frozen-lockfile --immutable -c
        --shell-mode -b --bun --watch --hot`,
      byVerb: {
        ...own,
        [`${OWN_VERBS}|${REMOVING_VERBS}|publish|unpublish|deprecate|npm|install|i|ci|token|owner|access|pkg|dist-tag|set|get`]:
          {},
        'exec|x|dlx': { ...CONTAINS_COMMAND, valued: '-p --package' },
        'workspaces foreach': {
          ...CONTAINS_COMMAND,
          valued: '--from --include --exclude -j --jobs',
          flags: '-A --all -R -W --worktree -p -t --topological --topological-dev -i --interlaced -v --since',
        },
        'workspace *': CONTAINS_COMMAND,
        '*': CONTAINS_COMMAND,
      },
    },
  );
}

const pnpm = otherManager({});

function bun(invocation: Invocation): void {
  const isInline = invocation.options({ stopsAtOperand: true }).has('-e --eval -p --print');
  if (isInline) invocation.run([literal('node'), ...invocation.args]);
  else pnpm(invocation);
}

export const NODE_PACKAGE_PROGRAMS: ProgramTable = {
  npm,
  pnpm,
  // Yarn 1 ignores an option that it does not know, and publishes.
  'yarn yarnpkg': otherManager({ publish: { ignoresDryRun: true } }),
  bun,
  'npx pnpx pnx bunx corepack': runPackage,
  'lerna nx rush': verbs(
    {
      'publish|unpublish': PUBLISHES,
      'release publish': PUBLISHES,
      run: runsInSelected,
      exec: (invocation, options, command) => invocation.shell(concat(options.afterDashes ?? command, ' ')),
    },
    { valued: '--scope --ignore --concurrency' },
  ),
  turbo: verbs({ run: runsInSelected, '': runsInSelected }, { valued: '-F --filter --concurrency --cwd' }),
  'run-s run-p npm-run-all npm-run-all2': program(
    {
      valued: '--max-parallel --npm-path',
      flags: `-s --serial --sequential --silent -p --parallel -c --continue-on-error -l --print-label -n --print-name -r
        --race --aggregate-output`,
    },
    (invocation, _options, tasks) => runPackageTasks(invocation, tasks),
  ),
  'changeset jsr vsce ovsx': verbs({ 'publish|unpublish': PUBLISHES }),
  'semantic-release release-it np': verbs(
    { '': PUBLISHES },
    { dryRun: '-d --preview --release-version --changelog --no-publish -V' },
  ),
};
