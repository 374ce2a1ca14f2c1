import { asLine, assignmentIn, concat, literal, unknown, withText } from '../../interpreter/value.ts';
import { UNNAMED_FILE } from '../../interpreter/written-paths.ts';
import { readPatch } from '../../readers/patch.ts';
import { type Handler, type ProgramTable, printsSecret, uploads } from '../declare.ts';
import { CHECKOUT_COMMANDS } from './checkout.ts';
import { CONTENT_COMMANDS, listPaths, pathIn } from './contents.ts';
import { followTransport, runHelper } from './helpers.ts';
import { HISTORY_COMMANDS } from './history.ts';
import { MERGING_COMMANDS } from './merging.ts';
import { NESTED_CHECKOUT_COMMANDS } from './nested-checkouts.ts';
import { gitCommand, gitVerbs } from './options.ts';
import { followReversedEdits } from './patches.ts';
import { REF_COMMANDS } from './refs.ts';
import { applySetting, config } from './settings.ts';
import { INDEX_COMMANDS } from './staging.ts';

/** Stands for a commit's hash, which can be neither empty nor a path. */
const SOME_COMMIT = 'abc1234';

const apply: Handler = (invocation, options, files) => {
  if (options.isExcusedBy('--check --stat --numstat --summary') && !options.has('--apply')) return;
  const folder = options.value('--directory');
  const inFolder = folder ? invocation.elsewhere({ folder }) : invocation;
  const strip = Number(options.value('-p')?.text);
  for (const patch of files.length > 0 ? files.map((file) => invocation.readText(file)) : [invocation.stdin]) {
    readPatch(inFolder, patch.text, Number.isNaN(strip) ? undefined : strip);
    if (!options.has('--cached')) followReversedEdits(invocation, patch, { reverses: options.has('-R --reverse') });
  }
};

const clone: Handler = (invocation, options, [remote, folder]) => {
  followTransport(invocation, options, remote);
  for (const command of options.values('-u')) runHelper(invocation, command);
  for (const setting of options.values('-c --config')) {
    const [name, value] = assignmentIn(setting) ?? [];
    if (name && value) applySetting(invocation, name.toLowerCase(), value);
  }
  if (folder) invocation.edit(withText(folder, `${folder.text}/${UNNAMED_FILE}`));
};

const parseRevision: Handler = (invocation, options, revisions) => {
  const top = invocation.machine.workspace;
  const isInside = invocation.context.folders.every((folder) => top && `${folder}/`.startsWith(`${top}/`));
  if (options.has('--show-toplevel') && isInside) invocation.print(literal(`${top}\n`));
  else if (options.has('--git-dir --absolute-git-dir') && isInside) invocation.print(literal(`${top}/.git\n`));
  // `HEAD:path` stands for its own hash, since git takes either for the same object.
  else if (revisions.some(pathIn)) invocation.print(asLine(concat(revisions, '\n')));
  else if (options.has('--short') || invocation.args[0]?.text === 'HEAD') invocation.print(literal(`${SOME_COMMIT}\n`));
};

const hashObject: Handler = (invocation, _options, files) => {
  for (const file of files) invocation.print(asLine(concat([literal(':'), file])));
};

const bisect: Handler = (invocation, _options, [verb, ...command]) => {
  if (verb?.text === 'run') invocation.run(command);
};

const printsPassword = printsSecret('token', 'a stored git password');
const credentialHelper = gitVerbs({ get: printsPassword }, { valued: '--file --socket --timeout' });

/** Git's own commands, each under one name. */
export const GIT_COMMANDS: ProgramTable = {
  ...CHECKOUT_COMMANDS,
  ...INDEX_COMMANDS,
  ...REF_COMMANDS,
  ...MERGING_COMMANDS,
  ...NESTED_CHECKOUT_COMMANDS,
  ...HISTORY_COMMANDS,
  ...CONTENT_COMMANDS,
  config,
  apply: gitCommand(
    {
      valued: '--exclude --include -p --build-fake-ancestor -C --whitespace --directory',
      flags: `--stat --numstat --summary --check --index -N --intent-to-add --cached --unsafe-paths --apply -3 --3way -z
        --ours --theirs --union --ignore-space-change --ignore-whitespace -R --reverse --unidiff-zero --reject --add
        --allow-overlap -v --verbose -q --quiet --inaccurate-eof --recount --allow-empty`,
    },
    apply,
  ),
  clone: gitCommand(
    {
      valued: `-j --jobs --template --reference --reference-if-able -o --origin -b --branch --revision -u --upload-pack
        --depth --shallow-since --shallow-exclude --separate-git-dir --ref-format -c --config --server-option --filter
        --bundle-uri`,
      flags: `-v --verbose -q --quiet --progress --reject-shallow -n --checkout --bare --mirror -l --local --hardlinks -s
        --shared --recurse-submodules --recursive --dissociate --single-branch --tags --shallow-submodules -4 --ipv4 -6
        --ipv6 --also-filter-submodules --remote-submodules --sparse`,
    },
    clone,
  ),
  'ls-files': gitCommand(
    {
      valued: '-x --exclude -X --exclude-from --exclude-per-directory --with-tree --format',
      flags: `-z -t -v -f -c --cached -d --deleted -m --modified -o --others -i --ignored -s --stage -k --killed --eol
        --directory --empty-directory -u --unmerged --resolve-undo --exclude-standard --full-name --recurse-submodules
        --error-unmatch --abbrev --debug --deduplicate --sparse`,
    },
    (invocation, options, paths) =>
      listPaths(invocation, paths, { isFiltered: options.given.length > 0 || paths.length === 0 }),
  ),
  'ls-remote': gitCommand(
    {
      valued: '--upload-pack --exec --sort -o --server-option',
      flags: '-q --quiet -t --tags -h --heads -b --branches --refs --get-url --exit-code --symref',
    },
    (invocation, options, [remote]) => followTransport(invocation, options, remote),
  ),
  'rev-parse': gitCommand(
    {
      flags: `--show-toplevel --show-prefix --show-cdup --git-dir --absolute-git-dir --git-common-dir --short --verify -q
        --quiet --abbrev-ref --symbolic-full-name --is-inside-work-tree`,
    },
    parseRevision,
  ),
  'hash-object': gitCommand(
    { valued: '-t --path', flags: '-w --stdin --stdin-paths --literally --filters' },
    hashObject,
  ),
  difftool: gitCommand({ valued: '-t --tool -x --extcmd' }, (invocation, options) => {
    for (const command of options.values('-x --extcmd')) runHelper(invocation, command);
  }),
  'merge-file': gitCommand({ valued: '-L --marker-size', dryRun: '-p --stdout' }, (invocation, _options, [file]) => {
    if (file) invocation.edit(file);
  }),
  'send-email': gitCommand({ valued: '--to --cc --bcc --from --subject --smtp-server --smtp-user' }, uploads),
  maintenance: gitVerbs({ start: 'system.scheduled-job' }),
  'for-each-repo': gitCommand({ valued: '--config', stopsAtOperand: true }, (invocation, _options, args) =>
    invocation.run([literal('git'), ...args], { folder: unknown() }),
  ),
  bisect: gitCommand({ stopsAtOperand: true }, bisect),
  credential: gitVerbs({ fill: printsPassword }),
  'credential-store': credentialHelper,
  'credential-cache': credentialHelper,
  'credential-osxkeychain': credentialHelper,
  'credential-libsecret': credentialHelper,
  'credential-wincred': credentialHelper,
  'credential-manager': credentialHelper,
  'credential-manager-core': credentialHelper,
};
