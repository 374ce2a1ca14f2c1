import { concat, derivedFrom, EMPTY, listed, literal, pattern, withText } from '../../interpreter/value.ts';
import { UNNAMED_FILE } from '../../interpreter/written-paths.ts';
import { ANY_DEPTH } from '../../paths/glob.ts';
import { readPatch } from '../../readers/patch.ts';
import { type Handler, type ProgramTable, printsSecret, program, verbs } from '../declare.ts';
import { CHECKOUT_COMMANDS } from './checkout.ts';
import { HISTORY_COMMANDS } from './history.ts';
import { MERGING_COMMANDS } from './merging.ts';
import { NESTED_CHECKOUT_COMMANDS } from './nested-checkouts.ts';
import { REF_COMMANDS } from './refs.ts';
import { config } from './settings.ts';
import { INDEX_COMMANDS } from './staging.ts';

/** Stands for a commit's hash, which can be neither empty nor a path. */
const SOME_COMMIT = 'abc1234';
const STARTS_WITH_PATTERN = /^[^/]*\*/;
/** `HEAD:path` */
const FILE_AT_REVISION = /^[^/]*:./;

const listFiles: Handler = (invocation, options, paths) => {
  const names = paths.length > 0 ? paths : [pattern(`./${ANY_DEPTH}/*`)];
  const selected = names.map((name) =>
    STARTS_WITH_PATTERN.test(name.text) ? pattern(`./${ANY_DEPTH}/${name.text}`) : name,
  );
  const isFiltered = options.given.length > 0 || paths.length === 0;
  invocation.print(listed(concat([...selected, EMPTY], '\n'), { isFiltered }));
};

const show: Handler = (invocation, _options, objects) => {
  const files = objects.filter(({ text }) => FILE_AT_REVISION.test(text));
  if (files.length > 0)
    invocation.print(invocation.input(files.map((file) => withText(file, file.text.replace(/^[^:]*:/, '')))));
};

/** Git's own commands, each under one name. */
export const GIT_COMMANDS: ProgramTable = {
  ...CHECKOUT_COMMANDS,
  ...INDEX_COMMANDS,
  ...REF_COMMANDS,
  ...MERGING_COMMANDS,
  ...NESTED_CHECKOUT_COMMANDS,
  ...HISTORY_COMMANDS,
  config: program({ valued: '-f --file --type' }, config),
  apply: program({ valued: '-p --directory', dryRun: '--check --stat --numstat' }, (invocation, _options, [file]) =>
    readPatch(invocation, (file ? invocation.readText(file) : invocation.stdin).text),
  ),
  clone: program({ valued: '-b --branch --depth -c -o --filter' }, (invocation, _options, [, folder]) => {
    if (folder) invocation.edit(withText(folder, `${folder.text}/${UNNAMED_FILE}`));
  }),
  'ls-files': program({ valued: '-x --exclude' }, listFiles),
  'rev-parse': program({}, (invocation, options) => {
    const top = invocation.machine.workspace;
    const isInside = invocation.context.folders.every((folder) => top && `${folder}/`.startsWith(`${top}/`));
    if (options.has('--show-toplevel') && isInside) invocation.print(literal(`${top}\n`));
    else if (options.has('--git-dir') && isInside) invocation.print(literal(`${top}/.git\n`));
    else if (options.has('--short') || invocation.args[0]?.text === 'HEAD')
      invocation.print(literal(`${SOME_COMMIT}\n`));
  }),
  show: program({}, show),
  diff: program({ dryRun: '--quiet --stat' }, (invocation, options, files) => {
    if (options.has('--name-only')) listFiles(invocation, options, []);
    else if (options.has('--no-index')) invocation.print(derivedFrom(invocation.input(files)));
  }),
  credential: verbs({ fill: printsSecret('token', 'a stored git password') }),
  bisect: verbs({ run: (invocation) => invocation.run(invocation.args.slice(1)) }),
};
