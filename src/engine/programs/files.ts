import { SOME_NAME } from '../interpreter/environment.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { derivedFrom, EMPTY, literal, type Value, withText } from '../interpreter/value.ts';
import { childOf } from '../paths/resolve.ts';
import { readPatch } from '../readers/patch.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';
import { reportMode } from './permissions.ts';

const SYSTEM_PROGRAM = /^(?:\/usr)?\/s?bin\/[\w.-]+$/;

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
    transfer(source, isExact ? destination : invocation.landing(source, destination, { intoFolder }));
}

const copy: Handler = (invocation, options) => {
  const recursive = options.has('-r -R -a --recursive --archive');
  eachTransfer(invocation, options, (source, destination) => {
    const isProgram = SYSTEM_PROGRAM.test(source.text);
    // A renamed copy of a program does what the program does.
    if (isProgram) invocation.write(destination, literal(`${source.text} "$@"`));
    else invocation.copy(source, destination, { recursive });
  });
};

const link: Handler = (invocation, options) => {
  // With one operand, the link is made in the working folder.
  if (options.operands.length === 1) options.operands.push(literal('.'));
  // With `-n`, a link to a folder is itself replaced.
  const replacedLink =
    options.has('-n --no-dereference') && options.operands.length === 2 ? options.operands[1] : undefined;
  eachTransfer(invocation, options, (source, landing) => {
    const original = options.has('-s --symbolic') ? source.text : invocation.targets(source)[0]?.path;
    invocation.link(original, replacedLink ?? landing);
  });
};

const makeFolders: Handler = (invocation, _options, folders) => {
  for (const folder of folders) invocation.makeFolder(folder);
};

const install: Handler = (invocation, options, operands) => {
  reportMode(invocation, options.value('-m --mode')?.text ?? '');
  if (options.has('-d --directory')) makeFolders(invocation, options, operands);
  else eachTransfer(invocation, options, (source, destination) => invocation.copy(source, destination));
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

const rm: Handler = (invocation, options, files) => {
  for (const file of files) invocation.remove(file, { recursive: options.has('-r -R --recursive') });
};

const unlink: Handler = (invocation, _options, files) => {
  for (const file of files) invocation.remove(file);
};

/** These expand patterns themselves, quoted or not. */
const rimraf: Handler = (invocation, _options, files) => {
  for (const file of files) invocation.remove({ ...file, glob: true }, { recursive: true });
};

const overwriteAll: Handler = (invocation, _options, files) => {
  for (const file of files) invocation.write(file, EMPTY);
};

const shred: Handler = (invocation, options, files) => {
  overwriteAll(invocation, options, files);
  for (const file of files) invocation.remove(file, { recursive: options.has('-r -R') });
};

const tee: Handler = (invocation, options, files) => {
  for (const file of files) invocation.write(file, invocation.stdin, options.has('-a --append') ? 'append' : 'replace');
  if (invocation.name !== 'sponge') invocation.print(invocation.stdin);
};

const patch: Handler = (invocation, options, [original, patchFile]) => {
  const source = options.value('-i --input') ?? patchFile;
  const text = source ? invocation.readText(source) : invocation.stdin;
  if (original) {
    invocation.write(options.value('-o --output') ?? original, derivedFrom(text), 'edit');
    return;
  }
  const strip = Number(options.value('-p --strip')?.text);
  const inFolder = invocation.elsewhere({ folder: options.value('-d --directory') });
  readPatch(inFolder, text.text, Number.isNaN(strip) ? undefined : strip);
};

export const FILE_PROGRAMS: ProgramTable = {
  'rm grm': program({ abbreviates: '--recursive --force --dir --verbose --interactive' }, rm),
  unlink: program({}, unlink),
  'rimraf del-cli premove': program({ dryRun: '-d' }, rimraf),
  'shred gshred srm wipe': program({ valued: '-n --iterations -s --size --random-source' }, shred),
  'trash trash-put': program({}, (invocation, _options, files) => {
    for (const file of files) invocation.move(file, invocation.inHome('.Trash/item'));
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
  patch: program({ valued: '-i --input -o --output -d --directory -p --strip -r -F', dryRun: '--check' }, patch),
  'apply_patch applypatch': (invocation) => readPatch(invocation, (invocation.args[0] ?? invocation.stdin).text),
};
