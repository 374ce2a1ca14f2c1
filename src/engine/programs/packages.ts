import type { Invocation, Program } from '../interpreter/invocation.ts';
import { literal, texts, withText } from '../interpreter/value.ts';
import {
  argumentsAfterVerb,
  argumentsFrom,
  type Handler,
  harmless,
  type ProgramTable,
  printsSetup,
  printsToken,
  program,
  verbs,
} from './declare.ts';
import { runPackageScript } from './package-scripts.ts';

/** The guard's packages, with any scope and version. */
const GUARD_PACKAGE = /(?:^|\/)hol[-_]guard(?:-plugin)?(?:$|[@=])/i;
/** `@1.2` or `==1.2`, but not the `@` that starts a scope. */
const VERSION_SUFFIX = /(?<=.)(?:@|==)[^/]*$/;
const JAVASCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const REMOTE_PYTHON_SCRIPT = /^https?:.*\.py$/;
const FOLDER_OPTIONS = '--prefix -C --dir --cwd';
const NODE_OPTIONS = { valued: `${FOLDER_OPTIONS} --filter -F --workspace --registry --tag --otp --location` };

/** For a verb that uninstalls its operands, which matters when the guard is among them. */
export const removesPackages: Handler = (invocation, _options, names) => {
  if (texts(names).some((name) => GUARD_PACKAGE.test(name))) invocation.act('guard.change');
};

/** A package manager's `config set` edits a file in the home folder. */
function editsConfig(file: string): Handler {
  return (invocation, options, operands) => {
    const isProjectOnly = options.value('--location')?.text === 'project' || options.has('--site --local');
    if (/strict-ssl[= ]false/.test(texts(operands).join(' '))) invocation.act('system.tls-off');
    if (!isProjectOnly) invocation.edit(invocation.inHome(file));
  };
}

/** `npx tool@1 …` runs `tool`. */
const runPackage: Program = program(
  { valued: '-p --package -c --call --from --with --spec --python', stopsAtOperand: true },
  (invocation, options, [name, ...args]) => {
    const text = options.value('-c --call');
    if (text) invocation.shell(text);
    else if (name) invocation.run([withText(name, name.text.replace(VERSION_SUFFIX, '')), ...args]);
  },
);

const runsPackage: Handler = (invocation, options, operands) =>
  runPackage(
    invocation.elsewhere({ folder: options.value(FOLDER_OPTIONS) }, argumentsAfterVerb(invocation, options, operands)),
  );

/** pnpm, yarn and bun take a script, or else a program from `node_modules`, with or without `run`. */
const runsScriptOrProgram: Handler = (invocation, options, [name]) => {
  if (!name) return;
  const args = argumentsFrom(invocation, name)
    .slice(1)
    .filter(({ text }) => text !== '--');
  const inFolder = invocation.elsewhere({ folder: options.value(FOLDER_OPTIONS), stdout: invocation.context.stdout });
  if (invocation.name === 'bun' && JAVASCRIPT_FILE.test(name.text)) inFolder.run([literal('node'), name, ...args]);
  else if (!runPackageScript(inFolder, name.text, args) && invocation.name !== 'npm') inFolder.run([name, ...args]);
};

const runsInstallScripts: Handler = (invocation, options, packages) => {
  if (packages.length > 0 || options.has('--ignore-scripts')) return;
  const inFolder = invocation.elsewhere({ folder: options.value(FOLDER_OPTIONS), stdout: invocation.context.stdout });
  for (const name of ['install', 'prepare']) runPackageScript(inFolder, name, []);
};

const nodePackageManager = verbs(
  {
    'publish|unpublish|deprecate': 'resource.publish',
    'npm publish': 'resource.publish',
    'uninstall|remove|rm|r|un|unlink': removesPackages,
    'global remove': removesPackages,
    'config set|delete|edit': editsConfig('.npmrc'),
    set: editsConfig('.npmrc'),
    'token create': printsToken,
    'token revoke': 'resource.infrastructure',
    'owner rm|remove': 'resource.infrastructure',
    'config get *_authtoken|*password': printsToken,
    'exec|x|dlx': runsPackage,
    'install|i|ci': runsInstallScripts,
    'add|link|init|create|update|upgrade|info|view|why|ls|list|audit|pack|config|patch|cache|store|env': harmless,
    'workspace *': runsScriptOrProgram,
    'run|run-script': runsScriptOrProgram,
    '': runsScriptOrProgram,
  },
  NODE_OPTIONS,
);

function bun(invocation: Invocation): void {
  const isInline = invocation.options({ stopsAtOperand: true }).has('-e --eval -p --print');
  if (isInline) invocation.run([literal('node'), ...invocation.args]);
  else nodePackageManager(invocation);
}

const pythonRunner: Handler = (invocation, options, operands) => {
  const valued = '--with --python -p --project --directory --package --extra --group --env-file --from --spec --index';
  const rest = invocation.options({ valued, stopsAtOperand: true }, argumentsAfterVerb(invocation, options, operands));
  const subject = rest.operands[0]?.text ?? '';
  const launch = { folder: rest.value('--directory') };
  if (REMOTE_PYTHON_SCRIPT.test(subject)) invocation.act('run.download', subject);
  else if (rest.has('-m --module')) invocation.run([literal('python'), literal('-m'), ...rest.operands], launch);
  else if (subject.endsWith('.py') || subject === '-') invocation.run([literal('python'), ...rest.operands], launch);
  else invocation.run(rest.operands, launch);
};

export const PACKAGE_PROGRAMS: ProgramTable = {
  'npm pnpm yarn': nodePackageManager,
  bun,
  'npx pnpx bunx uvx corepack': runPackage,
  pip: verbs({ uninstall: removesPackages, 'config set|unset': editsConfig('.config/pip/pip.conf') }),
  'uv poetry pipenv pdm hatch rye flit pipx': verbs({
    run: pythonRunner,
    'tool run': runsPackage,
    publish: 'resource.publish',
    'uninstall|remove': removesPackages,
    'tool|pip uninstall': removesPackages,
    'uninstall-all': 'guard.change',
  }),
  'twine maturin cabal stack': verbs({ 'upload|publish': 'resource.publish' }),
  cargo: verbs({ '... publish|yank': 'resource.publish' }, { dryRun: '-n', valued: '-p --package --bin --features' }),
  gem: verbs({ 'push|yank': 'resource.publish' }),
  'bundle composer': verbs({
    exec: (invocation, options, operands) => invocation.run(argumentsAfterVerb(invocation, options, operands)),
  }),
  'lerna changeset jsr vsce ovsx swift luarocks': verbs({ 'publish|unpublish': 'resource.publish' }),
  'dart flutter': verbs({ 'pub publish': 'resource.publish' }, { dryRun: '-n' }),
  pod: verbs({ 'trunk push|delete': 'resource.publish' }),
  'nuget choco': verbs({ 'push|delete': 'resource.publish', uninstall: removesPackages }),
  'mvn mvnw': verbs({
    '... deploy|release:perform': 'resource.publish',
    '... flyway:clean|liquibase:dropall': 'resource.data',
  }),
  'gradle gradlew': verbs(
    {
      '... publishtomavenlocal': harmless,
      '... publish|*:publish|publish*repository|publishplugins': 'resource.publish',
      '... flywayclean': 'resource.data',
    },
    { dryRun: '-m' },
  ),
  'brew apt apt-get dnf yum snap scoop winget': verbs({
    'uninstall|remove|rm|purge': removesPackages,
    shellenv: printsSetup,
  }),
};
