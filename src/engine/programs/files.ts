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
function eachTransfer(call: Invocation, options: Options, transfer: (source: Value, destination: Value) => void): void {
  const folder = options.value('-t --target-directory');
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const destination = folder ?? options.operands.at(-1);
  if (!destination) return;
  const isExact = options.has('-T --no-target-directory');
  const intoFolder = folder !== undefined || sources.length > 1;
  for (const source of sources) transfer(source, isExact ? destination : call.landing(source, destination, intoFolder));
}

const copy: Handler = (call, options) => {
  const recursive = options.has('-r -R -a --recursive --archive');
  eachTransfer(call, options, (source, destination) => {
    const isProgram = /^(?:\/usr)?\/s?bin\/[\w.-]+$/.test(source.text);
    // A renamed copy of a program does what the program does.
    if (isProgram) call.write(destination, literal(`${source.text} "$@"`));
    else call.copy(source, destination, recursive);
  });
};

const link: Handler = (call, options) => {
  if (options.operands.length === 1) options.operands.push(literal('.'));
  eachTransfer(call, options, (source, landing) => {
    const replacesLink = options.has('-n --no-dereference') && options.operands.length === 2;
    const original = options.has('-s --symbolic') ? source.text : call.targets(source)[0]?.path;
    call.link(original, replacesLink ? (options.operands[1] as Value) : landing);
  });
};

const makeFolders: Handler = (call, _options, folders) => {
  for (const folder of folders) call.makeFolder(folder);
};

const install: Handler = (call, options, operands) => {
  judgeMode(call, options.value('-m --mode')?.text ?? '');
  if (options.has('-d --directory')) makeFolders(call, options, operands);
  else eachTransfer(call, options, (source, destination) => call.copy(source, destination, false));
};

const makeTemporary: Handler = (call, options, [template]) => {
  const parent = options.value('-p --tmpdir');
  const isInTemp = !template || options.has('-t --tmpdir');
  const folder = parent?.text || (isInTemp ? call.variable('TMPDIR').text : undefined);
  // Each result needs a name of its own, or two temporary files would share their content.
  const name = `${template?.text ?? 'tmp.'}${SOME_NAME}${call.analysis.effects.length}`;
  const [target] = call.targets(literal(folder ? childOf(folder, name) : name));
  if (!target) return;
  if (options.has('-d --directory')) call.analysis.files.noteFolder(target.path);
  call.print(literal(`${target.path}\n`));
};

const dd: Handler = (call, _options, operands) => {
  const operand = (name: string): Value | undefined => {
    const found = operands.findLast(({ text }) => text.startsWith(`${name}=`));
    return found && withText(found, found.text.slice(name.length + 1));
  };
  const input = operand('if');
  call.output(operand('of'), input ? call.read(input) : call.stdin);
};

function judgeMode(call: Invocation, mode: string): void {
  const octal = /^[0-7]{3,5}$/.test(mode) ? Number.parseInt(mode, 8) : 0;
  const clauses = mode.slice(0, 100).split(',');
  // Setgid on a shared folder (2775) is ordinary, so only setuid counts.
  if (octal & 0o4000 || clauses.some((clause) => /^(?:[ugoa]*[ua][ugoa]*)?[+=][rwxXt]*s/.test(clause)))
    call.act('system.setuid');
  if (octal & 0o2 || clauses.some((clause) => /^[ugoa]*[oa][ugoa]*[+=][rxXst]*w/.test(clause)))
    call.act('system.world-writable');
}

const changePermissions: Handler = (call, options, operands) => {
  // `chmod -x file` gives its mode as if it were an option.
  const modeIsGiven = options.has('--reference') || (call.name.startsWith('ch') && options.has('-r -w -x -i -a -s'));
  if (call.name.endsWith('chmod') && !modeIsGiven) judgeMode(call, operands[0]?.text ?? '');
  const tightens = /^(?:0?[4-7]00|0?644|(?:go|og)[-=][rwx]*)$/.test(operands[0]?.text ?? '');
  const files = modeIsGiven || call.name === 'setfacl' ? operands : operands.slice(1);
  for (const file of files) call.changePermissions(file, options.has('-R --recursive'), tightens);
};

const removeAll =
  (recursive: boolean): Handler =>
  (call, _options, files) => {
    for (const file of files) call.remove(file, recursive);
  };

const overwriteAll: Handler = (call, _options, files) => {
  for (const file of files) call.write(file, EMPTY);
};

const shred: Handler = (call, options, files) => {
  overwriteAll(call, options, files);
  removeAll(options.has('-r -R'))(call, options, files);
};

const tee: Handler = (call, options, files) => {
  for (const file of files) call.write(file, call.stdin, options.has('-a --append') ? 'append' : 'replace');
  if (call.name !== 'sponge') call.print(call.stdin);
};

const patch: Handler = (call, options, [original, patchFile]) => {
  const source = options.value('-i --input') ?? patchFile;
  const text = source ? call.readText(source) : call.stdin;
  if (original) call.write(options.value('-o --output') ?? original, derivedFrom(text), 'edit');
  else
    readPatch(
      call.elsewhere({ folder: options.value('-d --directory') }),
      text.text,
      Number(options.value('-p --strip')?.text),
    );
};

/** Prints a path worked out from the first operand. */
function printsPath(derive: (call: Invocation, path: Value) => string | undefined): Handler {
  return (call, _options, [path]) => {
    const text = path && derive(call, path);
    if (path && text !== undefined) call.print(withText(path, `${text}\n`));
  };
}

function absolutePath(call: Invocation, path: Value): string | undefined {
  return call.context.folders.length === 1 ? call.targets(path)[0]?.path : undefined;
}

function folderPart(path: string): string | undefined {
  if (path.includes('/')) return parentOf(path);
  return isKnown(path) ? '.' : undefined;
}

export const FILE_PROGRAMS: ProgramTable = {
  'rm grm': program({ abbreviates: '--recursive --force --dir --verbose --interactive' }, (call, options, files) =>
    removeAll(options.has('-r -R --recursive'))(call, options, files),
  ),
  unlink: program({}, removeAll(false)),
  'rimraf del-cli premove': program({ dryRun: '-d' }, (call, options, files) =>
    removeAll(true)(
      call,
      options,
      files.map((file) => ({ ...file, glob: true })),
    ),
  ),
  'shred gshred srm wipe': program({ valued: '-n --iterations -s --size --random-source' }, shred),
  'trash trash-put': program({}, (call, _options, files) => {
    for (const file of files) call.move(file, literal(childOf(call.machine.home, '.Trash/item')));
  }),
  'mv gmv': program(COPY_OPTIONS, (call, options) => eachTransfer(call, options, (from, to) => call.move(from, to))),
  'cp gcp ditto': program(COPY_OPTIONS, copy),
  'ln link': program(COPY_OPTIONS, link),
  'install ginstall': program({ valued: '-t --target-directory -m --mode -o --owner -g --group -S' }, install),
  mkdir: program({ valued: '-m --mode' }, makeFolders),
  mktemp: program({ valued: '-p --suffix' }, makeTemporary),
  touch: program({ valued: '-d --date -r --reference -t' }, (call, _options, files) => {
    for (const file of files) call.write(file, EMPTY, 'append');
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
  'apply_patch applypatch': (call) => readPatch(call, (call.args[0] ?? call.stdin).text),
  pwd: (call) => call.print(call.context.folders.length === 1 ? literal(`${call.context.folders[0]}\n`) : unknown()),
  'realpath readlink cygpath': program({}, printsPath(absolutePath)),
  dirname: program(
    {},
    printsPath((_call, { text }) => folderPart(text)),
  ),
  basename: program(
    {},
    printsPath((_call, { text }) => baseName(text.replace(/\/$/, ''))),
  ),
};
