import { shellQuoted } from '../../../formats/shell-words.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { literal, unknown, type Value, withText } from '../../interpreter/value.ts';
import { childOf } from '../../paths/resolve.ts';
import { entryOf, oneOf } from '../../word-lists.ts';
import { type ProgramSpec, type ProgramTable, program } from '../declare.ts';
import { aliasesOf } from './aliases.ts';
import { GIT_COMMANDS } from './commands.ts';
import { repositoriesOf } from './discards.ts';
import { followHelperVariables } from './helpers.ts';
import { applySetting, expiresReflog, flagsFrom, settingsOf } from './settings.ts';

/** Git ignores an alias that has the name of one of its own commands. */
const isBuiltIn = oneOf(`
  check-ignore describe for-each-ref fsck gc help init ls-tree merge-base notes remote rev-list shortlog show-ref status
  version`);

const GIT_OPTIONS: ProgramSpec = {
  valued: '-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source --shallow-file',
  flags: `-h -v -p --paginate -P --bare --exec-path --html-path --man-path --info-path --list-cmds --literal-pathspecs
    --glob-pathspecs --noglob-pathspecs --icase-pathspecs`,
  stopsAtOperand: true,
};

function git(invocation: Invocation): void {
  const options = invocation.options(GIT_OPTIONS);
  const [verb, ...args] = options.operands;
  if (!verb || options.isExcusedBy('--help -h --version -v')) return;

  const tree = options.value('--work-tree') ?? invocation.context.exported('GIT_WORK_TREE');
  let inFolder = invocation;
  for (const folder of [...options.values('-C'), ...(tree ? [tree] : [])]) {
    invocation.countStep();
    inFolder = inFolder.elsewhere({ folder, stdout: invocation.context.stdout });
  }
  const gitFolder = options.value('--git-dir') ?? invocation.context.exported('GIT_DIR');
  // A look at the folder would ask the wrong repository.
  if (gitFolder && !isOwnGitFolder(inFolder, gitFolder, invocation))
    inFolder = inFolder.elsewhere({ folder: unknown(), stdout: invocation.context.stdout });
  const settings = settingsOf(invocation, options);
  for (const [name, value] of settings) applySetting(inFolder, name, value);
  followHelperVariables(inFolder);
  if (verb.text === 'gc' && expiresReflog(settings)) invocation.act('git.rewrite-history');

  const command = entryOf(GIT_COMMANDS, verb.text);
  const inner = inFolder.elsewhere({ stdout: invocation.context.stdout }, [...flagsFrom(settings, verb.text), ...args]);
  if (command) command(inner);
  else if (!isBuiltIn(verb.text)) {
    for (const alias of aliasesOf(inner, verb.text, settings)) runAlias(inner, alias, options.values('-c'));
  }
  invocation.hasPrinted = inner.hasPrinted;
}

/** True when `--git-dir`, as written where the command starts or where it runs, is the `.git` of the folder that it runs in. */
function isOwnGitFolder(inFolder: Invocation, gitFolder: Value, start: Invocation): boolean {
  const named = [...start.targets(gitFolder), ...inFolder.targets(gitFolder)].map(({ path }) => path);
  return inFolder.context.folders.every((folder) => named.includes(childOf(folder, '.git')));
}

function runAlias(invocation: Invocation, alias: Value, settings: readonly Value[]): void {
  const isShell = alias.text.startsWith('!');
  const quote = (setting: Value): string => `-c ${shellQuoted(setting.text)}`;
  const line = isShell ? alias.text.slice(1) : `git ${settings.map(quote).join(' ')} ${alias.text}`;
  // Git runs a shell alias at the top of the repository.
  const [top] = isShell ? repositoriesOf(invocation) : [];
  const launch = top && invocation.context.folders.length === 1 ? { folder: literal(top) } : {};
  invocation.shell(withText(alias, `${line} "$@"`), launch, [literal('git'), ...invocation.args]);
}

/** hub is git, with some commands for GitHub that gh has taken over. */
function hub(invocation: Invocation): void {
  const { operands } = invocation.options(GIT_OPTIONS);
  const verb = operands[0]?.text ?? '';
  if (verb === 'delete') invocation.run([literal('gh'), literal('repo'), ...operands]);
  else if (verb === 'release' || verb === 'api' || verb === 'gist') invocation.run([literal('gh'), ...operands]);
  else git(invocation);
}

export const GIT_PROGRAMS: ProgramTable = {
  git,
  hub,
  'git-reset git-clean git-checkout git-restore git-push git-branch git-stash git-filter-branch': (invocation) =>
    git(invocation.elsewhere({}, [literal(invocation.name.slice('git-'.length)), ...invocation.args])),
  'git-filter-repo bfg': program({ dryRun: '--analyze' }, 'git.rewrite-history'),
};
