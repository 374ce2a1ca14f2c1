import { SOME_NAME } from '../interpreter/environment.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { derivedFrom, EMPTY, literal, unknown, type Value, withText } from '../interpreter/value.ts';
import { baseName, childOf, isKnown, parentOf } from '../paths/resolve.ts';
import { readPatch } from '../readers/patch.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';

const COPY_OPTIONS = {
  valued: '-t --target-directory -S --suffix',
  abbreviates: '--recursive --archive --force --no-target-directory --no-clobber --symbolic --symbolic-link --link',
};

/** Pairs each source of `cp`, `mv`, `ln` or `install` with the path where it lands. */
function eachTransfer(
  invocation: Invocation,
  options: Options,
  transfer: (source: Value, destination: Value) => void,
): void {
  const folder = options.value('-t --target-directory');
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const destination = folder ?? options.operands.at(-1);
  if (!destination) return;
  const isExact = options.has('-T --no-target-directory');
  const intoFolder = folder !== undefined || sources.length > 1;
  for (const source of sources)
    transfer(source, isExact ? destination : invocation.landing(source, destination, intoFolder));
}

const copy: Handler = (invocation, options) => {
  const recursive = options.has('-r -R -a --recursive --archive');
  eachTransfer(invocation, options, (source, destination) => {
    const isProgram = /^(?:\/usr)?\/s?bin\/[\w.-]+$/.test(source.text);
    // A renamed copy of a program does what the program does.
    if (isProgram) invocation.write(destination, literal(`${source.text} "$@"`));
    else invocation.copy(source, destination, recursive);
  });
};

const link: Handler = (invocation, options) => {
  if (options.operands.length === 1) options.operands.push(literal('.'));
  eachTransfer(invocation, options, (source, landing) => {
    const replacesLink = options.has('-n --no-dereference') && options.operands.length === 2;
    const original = options.has('-s --symbolic') ? source.text : invocation.targets(source)[0]?.path;
    invocation.link(original, replacesLink ? (options.operands[1] as Value) : landing);
  });
};

const makeFolders: Handler = (invocation, _options, folders) => {
  for (const folder of folders) invocation.makeFolder(folder);
};

const install: Handler = (invocation, options, operands) => {
  judgeMode(invocation, options.value('-m --mode')?.text ?? '');
  if (options.has('-d --directory')) makeFolders(invocation, options, operands);
  else eachTransfer(invocation, options, (source, destination) => invocation.copy(source, destination, false));
};

const makeTemporary: Handler = (invocation, options, [template]) => {
  const parent = options.value('-p --tmpdir');
  const isInTemp = !template || options.has('-t --tmpdir');
  const folder = parent?.text || (isInTemp ? invocation.variable('TMPDIR').text : undefined);
  // Each result needs a name of its own, or two temporary files would share their content.
  const name = `${template?.text ?? 'tmp.'}${SOME_NAME}${invocation.analysis.effects.length}`;
  const [target] = invocation.targets(literal(folder ? childOf(folder, name) : name));
  if (!target) return;
  if (options.has('-d --directory')) invocation.analysis.files.noteFolder(target.path);
  invocation.print(literal(`${target.path}\n`));
};

const dd: Handler = (invocation, _options, operands) => {
  const operand = (name: string): Value | undefined => {
    const found = operands.findLast(({ text }) => text.startsWith(`${name}=`));
    return found && withText(found, found.text.slice(name.length + 1));
  };
  const input = operand('if');
  invocation.output(operand('of'), input ? invocation.read(input) : invocation.stdin);
};

function judgeMode(invocation: Invocation, mode: string): void {
  const octal = /^[0-7]{3,5}$/.test(mode) ? Number.parseInt(mode, 8) : 0;
  const clauses = mode.slice(0, 100).split(',');
  // Setgid on a shared folder (2775) is ordinary, so only setuid counts.
  if (octal & 0o4000 || clauses.some((clause) => /^(?:[ugoa]*[ua][ugoa]*)?[+=][rwxXt]*s/.test(clause)))
    invocation.act('system.setuid');
  if (octal & 0o2 || clauses.some((clause) => /^[ugoa]*[oa][ugoa]*[+=][rxXst]*w/.test(clause)))
    invocation.act('system.world-writable');
}

const changePermissions: Handler = (invocation, options, operands) => {
  // `chmod -x file` gives its mode as if it were an option.
  const modeIsGiven =
    options.has('--reference') || (invocation.name.startsWith('ch') && options.has('-r -w -x -i -a -s'));
  if (invocation.name.endsWith('chmod') && !modeIsGiven) judgeMode(invocation, operands[0]?.text ?? '');
  const tightens = /^(?:0?[4-7]00|0?644|(?:go|og)[-=][rwx]*)$/.test(operands[0]?.text ?? '');
  const files = modeIsGiven || invocation.name === 'setfacl' ? operands : operands.slice(1);
  for (const file of files) invocation.changePermissions(file, options.has('-R --recursive'), tightens);
};

const removeAll =
  (recursive: boolean): Handler =>
  (invocation, _options, files) => {
    for (const file of files) invocation.remove(file, recursive);
  };

const overwriteAll: Handler = (invocation, _options, files) => {
  for (const file of files) invocation.write(file, EMPTY);
};

const shred: Handler = (invocation, options, files) => {
  overwriteAll(invocation, options, files);
  removeAll(options.has('-r -R'))(invocation, options, files);
};

const tee: Handler = (invocation, options, files) => {
  for (const file of files) invocation.write(file, invocation.stdin, options.has('-a --append') ? 'append' : 'replace');
  if (invocation.name !== 'sponge') invocation.print(invocation.stdin);
};

const patch: Handler = (invocation, options, [original, patchFile]) => {
  const source = options.value('-i --input') ?? patchFile;
  const text = source ? invocation.readText(source) : invocation.stdin;
  if (original) invocation.write(options.value('-o --output') ?? original, derivedFrom(text), 'edit');
  else
    readPatch(
      invocation.elsewhere({ folder: options.value('-d --directory') }),
      text.text,
      Number(options.value('-p --strip')?.text),
    );
};

/** Prints a path worked out from the first operand. */
function printsPath(derive: (invocation: Invocation, path: Value) => string | undefined): Handler {
  return (invocation, _options, [path]) => {
    const text = path && derive(invocation, path);
    if (path && text !== undefined) invocation.print(withText(path, `${text}\n`));
  };
}

function absolutePath(invocation: Invocation, path: Value): string | undefined {
  return invocation.context.folders.length === 1 ? invocation.targets(path)[0]?.path : undefined;
}

function folderPart(path: string): string | undefined {
  if (path.includes('/')) return parentOf(path);
  return isKnown(path) ? '.' : undefined;
}

export const FILE_PROGRAMS: ProgramTable = {
  'rm grm': program(
    { abbreviates: '--recursive --force --dir --verbose --interactive' },
    (invocation, options, files) => removeAll(options.has('-r -R --recursive'))(invocation, options, files),
  ),
  unlink: program({}, removeAll(false)),
  'rimraf del-cli premove': program({ dryRun: '-d' }, (invocation, options, files) =>
    removeAll(true)(
      invocation,
      options,
      files.map((file) => ({ ...file, glob: true })),
    ),
  ),
  'shred gshred srm wipe': program({ valued: '-n --iterations -s --size --random-source' }, shred),
  'trash trash-put': program({}, (invocation, _options, files) => {
    for (const file of files) invocation.move(file, literal(childOf(invocation.machine.home, '.Trash/item')));
  }),
  'mv gmv': program(COPY_OPTIONS, (invocation, options) =>
    eachTransfer(invocation, options, (from, to) => invocation.move(from, to)),
  ),
  'cp gcp ditto': program(COPY_OPTIONS, copy),
  'ln link': program(COPY_OPTIONS, link),
  'install ginstall': program({ valued: '-t --target-directory -m --mode -o --owner -g --group -S' }, install),
  mkdir: program({ valued: '-m --mode' }, makeFolders),
  mktemp: program({ valued: '-p --suffix' }, makeTemporary),
  touch: program({ valued: '-d --date -r --reference -t' }, (invocation, _options, files) => {
    for (const file of files) invocation.write(file, EMPTY, 'append');
  }),
  'truncate fallocate': program({ valued: '-s --size -r --reference -l --length -o --offset' }, overwriteAll),
  'tee sponge': program({ abbreviates: '--append' }, tee),
  'dd gdd dcfldd': program({}, dd),
  'chmod gchmod chown chgrp chattr chflags setfacl': program(
    { valued: '--reference -m --modify --set --from', abbreviates: '--recursive' },
    changePermissions,
  ),
  setcap: program({ dryRun: '-r -v' }, 'system.setuid'),
  patch: program({ valued: '-i --input -o --output -d --directory -p --strip -r -F', dryRun: '--check' }, patch),
  'apply_patch applypatch': (invocation) => readPatch(invocation, (invocation.args[0] ?? invocation.stdin).text),
  pwd: (invocation) =>
    invocation.print(
      invocation.context.folders.length === 1 ? literal(`${invocation.context.folders[0]}\n`) : unknown(),
    ),
  'realpath readlink cygpath': program({}, printsPath(absolutePath)),
  dirname: program(
    {},
    printsPath((_invocation, { text }) => folderPart(text)),
  ),
  basename: program(
    {},
    printsPath((_invocation, { text }) => baseName(text.replace(/\/$/, ''))),
  ),
};
