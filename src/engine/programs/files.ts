import { SOME_NAME } from '../interpreter/environment.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { derivedFrom, EMPTY, literal, type Value, withText } from '../interpreter/value.ts';
import { childOf } from '../paths/resolve.ts';
import { readPatch } from '../readers/patch.ts';
import { type Handler, harmless, type ProgramTable, program, verbs } from './declare.ts';
import { followReversedEdits } from './git/patches.ts';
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
const PATCH_OPTIONS: ProgramSpec = {
  valued: `-i --input -o --output -d --directory -p --strip -r --reject-file -F --fuzz -D --ifdef -B --prefix -Y -z --suffix
    --basename-prefix -g --get -V --version-control --quoting-style --reject-format --read-only`,
  flags: `-l --ignore-whitespace -c --context -e --ed -n --normal -u --unified -N --forward -R --reverse --merge -E -Z -T
    --remove-empty-files --set-utc --set-time -b --backup --backup-if-mismatch -t --batch -f --force -s --quiet --silent
    --verbose --dry-run -C --check --posix --binary -v`,
  abbreviates: '',
  dryRun: '-C --check',
};
/** A size that can only make a file longer. */
const GROWING_SIZE = /^[+>%]/;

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
  const output = operand('of');
  const content = input ? invocation.read(input) : invocation.stdin;
  const appends = operand('oflag')?.text.includes('append') && operand('conv')?.text.includes('notrunc');
  if (output && appends) invocation.write(output, content, 'append');
  else invocation.output(output, content);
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

const touch: Handler = (invocation, _options, files) => {
  for (const file of files) invocation.write(file, EMPTY, 'append');
};

const truncate: Handler = (invocation, options, files) =>
  (GROWING_SIZE.test(options.value('-s --size')?.text ?? '') ? touch : overwriteAll)(invocation, options, files);

const allocate: Handler = (invocation, options, files) => {
  const erases = options.has('-p --punch-hole -c --collapse-range -z --zero-range');
  (erases ? overwriteAll : touch)(invocation, options, files);
};

const trash: Handler = (invocation, _options, files) => {
  for (const file of files) invocation.move(file, invocation.inHome('.Trash/item'));
};

const emptyTrash: Handler = (invocation) =>
  invocation.remove(invocation.inHome('.local/share/Trash/files'), { recursive: true });

const shred: Handler = (invocation, options, files) => {
  overwriteAll(invocation, options, files);
  for (const file of files) invocation.remove(file, { recursive: options.has('-r -R --recursive') });
};

const tee: Handler = (invocation, options, files) => {
  for (const file of files) invocation.write(file, invocation.stdin, options.has('-a --append') ? 'append' : 'replace');
  if (invocation.name !== 'sponge') invocation.print(invocation.stdin);
};

const patch: Handler = (invocation, options, [original, patchFile]) => {
  const source = options.value('-i --input') ?? patchFile;
  const text = source ? invocation.readText(source) : invocation.stdin;
  followReversedEdits(invocation, text, { reverses: options.has('-R --reverse') });
  if (original) {
    invocation.write(options.value('-o --output') ?? original, derivedFrom(text), 'edit');
    return;
  }
  const strip = Number(options.value('-p --strip')?.text);
  const inFolder = invocation.elsewhere({ folder: options.value('-d --directory') });
  readPatch(inFolder, text.text, Number.isNaN(strip) ? undefined : strip);
};

export const FILE_PROGRAMS: ProgramTable = {
  'rm grm': program(
    {
      flags: `-f --force -i -I --interactive --one-file-system --preserve-root -r -R --recursive -d --dir -v --verbose -P -W
        -x`,
      abbreviates: '',
    },
    rm,
  ),
  'unlink gunlink': program({}, unlink),
  'rimraf del-cli premove': program(
    { flags: '-g --glob -G -v --verbose -V -i --interactive -I --preserve-root -f --force -d', dryRun: '-d' },
    rimraf,
  ),
  'shred gshred': program(
    {
      valued: '-n --iterations -s --size --random-source',
      flags: '-f --force -u --remove -v --verbose -x --exact -z --zero',
      abbreviates: '',
    },
    shred,
  ),
  'srm wipe': program({ flags: '-r -R --recursive -f --force -v --verbose -q -s -z' }, shred),
  'trash trash-put': program({ flags: '-r -R -f -v -F' }, trash),
  'trash-empty': program({}, emptyTrash),
  gio: verbs({ 'trash --empty': emptyTrash, 'trash --list|--restore': harmless, trash, 'remove|rm': unlink }),
  'mv gmv': program(MOVE_OPTIONS, (invocation, options) =>
    eachTransfer(invocation, options, (from, to) => invocation.move(from, to)),
  ),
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
  mktemp: program({ valued: '-p --suffix', flags: '-d --directory -u -q --quiet --tmpdir -t' }, makeTemporary),
  'touch gtouch': program(
    { valued: '-d --date -r --reference -t --time -A', flags: '-a -c -f -h -m', abbreviates: '' },
    touch,
  ),
  'truncate gtruncate': program(
    { valued: '-s --size -r --reference', flags: '-c -o --io-blocks', abbreviates: '' },
    truncate,
  ),
  fallocate: program({ valued: '-l --length -o --offset' }, allocate),
  'tee gtee sponge': program({ flags: '-a --append -i --ignore-interrupts -p --output-error', abbreviates: '' }, tee),
  'dd gdd dcfldd dc3dd': program({ flags: '' }, dd),
  'patch gpatch': program(PATCH_OPTIONS, patch),
  'apply_patch applypatch': (invocation) => readPatch(invocation, (invocation.args[0] ?? invocation.stdin).text),
};
