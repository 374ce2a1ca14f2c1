import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { literal, type Value, withText } from '../interpreter/value.ts';
import type { Handler, ProgramTable } from './declare.ts';
import { program } from './declare.ts';
import { reportMode } from './permissions.ts';
import type { ProgramSpec } from './verb-options.ts';

const SYSTEM_PROGRAM = /^(?:\/usr)?\/s?bin\/[\w.-]+$/;

const TRANSFER_VALUED = '-t --target-directory -S --suffix';
const TRANSFER_FLAGS = '-b --backup -f --force -i --interactive -n -T --no-target-directory -v --verbose -h';

// Each list has the options of both GNU's program and BSD's.
const COPY_OPTIONS: ProgramSpec = {
  valued: `${TRANSFER_VALUED} --sparse --no-preserve`,
  flags: `${TRANSFER_FLAGS} -a --archive --attributes-only --copy-contents -d -H -l --link -L --dereference --no-clobber -P
    -p --preserve --parents -R -r --recursive --reflink --remove-destination --strip-trailing-slashes -s --symbolic-link -u
    --update -x --one-file-system -Z --context --debug --keep-directory-symlink -c -X -N`,
  abbreviates: '',
};
const MOVE_OPTIONS: ProgramSpec = {
  valued: TRANSFER_VALUED,
  flags: `${TRANSFER_FLAGS} --no-clobber --strip-trailing-slashes -u --update -Z --context --debug --exchange`,
  abbreviates: '',
};
const LINK_OPTIONS: ProgramSpec = {
  valued: TRANSFER_VALUED,
  flags: `${TRANSFER_FLAGS} -d -F --directory -L --logical --no-dereference -P --physical -r --relative -s --symbolic -w`,
  abbreviates: '',
};
const INSTALL_OPTIONS: ProgramSpec = {
  valued: `${TRANSFER_VALUED} -g --group -m --mode -o --owner --strip-program -B -f`,
  flags: `-b --backup -c -C --compare -d --directory -D -p --preserve-timestamps -s --strip -T --no-target-directory -v
    --verbose --preserve-context -Z --context --debug -U`,
  abbreviates: '',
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
  for (const source of sources) {
    if (options.has('--parents')) transfer(source, withText(destination, `${destination.text}/${source.text}`));
    else transfer(source, isExact ? destination : invocation.landing(source, destination, { intoFolder }));
  }
}

const copy: Handler = (invocation, options) => {
  const recursive = options.has('-r -R -a --recursive --archive') || invocation.name === 'ditto';
  eachTransfer(invocation, options, (source, destination) => {
    const isProgram = SYSTEM_PROGRAM.test(source.text);
    // A renamed copy of a program does what the program does.
    if (isProgram) invocation.write(destination, literal(`${source.text} "$@"`));
    else invocation.copy(source, destination, { recursive });
  });
};

const move: Handler = (invocation, options, operands) => {
  const isThrownAway = operands.at(-1)?.text === '/dev/null' && !options.has('-t --target-directory');
  if (isThrownAway) for (const file of operands.slice(0, -1)) invocation.remove(file, { recursive: true });
  else eachTransfer(invocation, options, (from, to) => invocation.move(from, to));
};

/** Perl's takes an expression, and util-linux's two texts. The new names are not worked out. */
const rename: Handler = (invocation, options, operands) => {
  const ownOperands = /^(?:s|y|tr)\W/.test(operands[0]?.text ?? '') ? 1 : 2;
  for (const file of operands.slice(options.has('-e -E') ? 0 : ownOperands)) invocation.edit(file);
};

const link: Handler = (invocation, options) => {
  // With one operand, the link is made in the working folder.
  if (options.operands.length === 1) options.operands.push(literal('.'));
  // With `-n`, a link to a folder is itself replaced.
  const replacedLink =
    options.has('-n -h --no-dereference') && options.operands.length === 2 ? options.operands[1] : undefined;
  eachTransfer(invocation, options, (source, landing) => {
    const isAsWritten = options.has('-s --symbolic') && !options.has('-r --relative');
    const original = isAsWritten ? source.text : invocation.targets(source)[0]?.path;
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

/** The programs that copy, move, link and make files and folders. */
export const COPY_PROGRAMS: ProgramTable = {
  'mv gmv': program(MOVE_OPTIONS, move),
  'rename prename file-rename': program({ dryRun: '-n --nono --no-act', valued: '-e -E' }, rename),
  'cp gcp': program(COPY_OPTIONS, copy),
  ditto: program(
    { valued: '--arch --bom', flags: '-c -x -k -z -j -v -V -X --keepParent --rsrc --sequesterRsrc' },
    copy,
  ),
  'ln gln link': program(LINK_OPTIONS, link),
  'install ginstall': program(INSTALL_OPTIONS, install),
  'mkdir gmkdir': program(
    { valued: '-m --mode', flags: '-p --parents -v --verbose -Z --context', abbreviates: '' },
    makeFolders,
  ),
};
