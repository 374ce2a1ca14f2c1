import { decoded } from '../interpreter/encoding.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { derivedFrom, EMPTY, literal, split, type Value, withText } from '../interpreter/value.ts';
import { entryOf, oneOf } from '../word-lists.ts';
import { type Handler, type ProgramTable, program, verbs } from './declare.ts';

import { membersOf, pack, unpackInto } from './packing.ts';
import { tar } from './tar.ts';

/** These take every word up to the next option, or an `@`. */
const startsPatternList = oneOf('-x --exclude -i --include');
/** zip has options of two letters, which are no clusters. */
const ZIP_LONG_FORMS: Readonly<Record<string, string>> = {
  '-TT': '--unzip-command',
  '-sf': '--show-files',
  '-FS': '--filesync',
  '-tt': '--before-date',
  '-lf': '--logfile-path',
};
const JAR_PACKING_LETTERS = /^[vfme0MP]{0,7}[cu][vfme0MP]{0,7}$/;
const keepsOriginal = oneOf('zstd unzstd zstdmt lz4 brotli');

function withoutPatternLists(args: readonly Value[]): Value[] {
  let isInList = false;
  return args.filter(({ text }) => {
    const endsList = isInList && text === '@';
    if (text.startsWith('-') || endsList) isInList = startsPatternList(text);
    return !isInList && !endsList;
  });
}

const zipFiles: Handler = (invocation, options, [archive, ...named]) => {
  for (const command of options.values('--unzip-command')) invocation.shell(command);
  if (options.has('-d --delete')) {
    invocation.edit(archive ?? EMPTY);
    return;
  }
  const members = options.has('-@ --names-stdin') ? [...named, ...split(invocation.stdin, '\n')] : named;
  const recursive = options.has('-r -R --recurse-paths --recurse-patterns');
  const content = members.length > 0 ? pack(invocation, members, { recursive }) : derivedFrom(invocation.stdin);
  invocation.output(options.value('-O --out --output-file') ?? archive, content);
  if (options.has('-m --move')) for (const member of members) invocation.remove(member, { recursive });
};

const zipWithLongForms = program(
  {
    valued: `-x --exclude -i --include -P --password -b --temp-path -n --suffixes -t --from-date --before-date -s -Z -O --out
      --split-size --compression-method --output-file --unzip-command --logfile-path`,
    flags: `-r --recurse-paths -R --recurse-patterns -m --move -d --delete -u --update -f --freshen -g --grow -j --junk-paths
      -q --quiet -v --verbose -e --encrypt -y --symlinks -@ --names-stdin -T --test -X -D -A -F -J -k -l -o -c -z -h
      --filesync --show-files -0 -1 -2 -3 -4 -5 -6 -7 -8 -9`,
    abbreviates: '',
    dryRun: '--show-files -h',
  },
  zipFiles,
);

function zip(invocation: Invocation): void {
  const spelledOut = withoutPatternLists(invocation.args).map((word) => {
    const longForm = entryOf(ZIP_LONG_FORMS, word.text);
    return longForm ? literal(longForm) : word;
  });
  zipWithLongForms(invocation.elsewhere({}, spelledOut));
}

const unzip: Handler = (invocation, options, [archive, ...members]) => {
  const content = archive ? invocation.read(archive) : invocation.stdin;
  if (options.has('-p -c')) invocation.print(membersOf(invocation, content, members));
  // `-v` lists too, and makes no difference to `-p`.
  else if (!options.isExcusedBy('-l -t -v -z -Z')) unpackInto(invocation, options.value('-d'), content, members);
};

function addsToArchive({ moves }: { moves: boolean }): Handler {
  return (invocation, options, [archive, ...named]) => {
    const members = named.length > 0 || invocation.hasInput ? named : [literal('.')];
    const content = members.length > 0 ? pack(invocation, members, { recursive: true }) : derivedFrom(invocation.stdin);
    invocation.output(options.has('-so') ? undefined : archive, content);
    if (moves || options.has('-sdel -df -dw'))
      for (const member of members) invocation.remove(member, { recursive: true });
  };
}

const extractArchive: Handler = (invocation, options, [archive, ...members]) => {
  const content = invocation.input(archive ? [archive] : []);
  const folder = options.given.find(({ name }) => name.startsWith('-o'))?.name.slice('-o'.length);
  if (options.has('-so')) invocation.print(membersOf(invocation, content, members));
  else unpackInto(invocation, folder ? literal(folder) : undefined, content, []);
};

const cpio: Handler = (invocation, options, operands) => {
  const archive = options.value('-F --file -I -O');
  const inFolder = invocation.elsewhere({ folder: options.value('-D --directory') });
  const packed = (): Value => pack(inFolder, split(invocation.stdin, '\n'), { recursive: true });
  if (options.has('-o --create')) invocation.output(archive, packed());
  else if (options.has('-p --pass-through')) unpackInto(invocation, operands[0], packed(), []);
  else unpackInto(inFolder, undefined, invocation.input(archive ? [archive] : []), operands);
};

const pax: Handler = (invocation, options, operands) => {
  const archive = options.value('-f');
  const packed = (files: readonly Value[]): Value => pack(invocation, files, { recursive: true });
  if (options.has('-r') && options.has('-w'))
    unpackInto(invocation, operands.at(-1), packed(operands.slice(0, -1)), []);
  else if (options.has('-w')) invocation.output(archive, packed(operands));
};

/** ar and jar take their letters first, with or without a dash. */
const ar: Handler = (invocation, options, operands) => {
  const isDashed = options.has('-r -q -p -t -x -d -m');
  const letters = isDashed ? '' : (operands[0]?.text ?? '');
  const [archive, ...members] = operands.slice(isDashed ? 0 : 1);
  if (!archive) return;
  if (options.has('-r -q') || /[rq]/.test(letters))
    invocation.output(archive, pack(invocation, members, { recursive: false }));
  else if (options.has('-p') || letters.includes('p'))
    invocation.print(membersOf(invocation, invocation.read(archive), members));
};

const jar: Handler = (invocation, options, operands) => {
  const letters = JAR_PACKING_LETTERS.exec(operands[0]?.text ?? '')?.[0] ?? '';
  if (!letters && !options.has('-c --create -u --update')) return;
  const rest = operands.slice(letters ? 1 : 0);
  const archive = letters.includes('f') ? rest.shift() : options.value('-f --file');
  const inFolder = invocation.elsewhere({ folder: options.value('-C') });
  invocation.output(archive, pack(inFolder, rest, { recursive: true }));
};

const compress: Handler = (invocation, options, files) => {
  const { name } = invocation;
  const expands = options.has('-d --decompress --uncompress') || name.includes('un') || name.endsWith('cat');
  const convert = (content: Value): Value => (expands ? decoded(content) : derivedFrom(content));
  const output = options.value('-o --output');
  if (output || files.length === 0 || options.has('-c --stdout --to-stdout') || name.endsWith('cat')) {
    invocation.output(output, convert(invocation.input(files)));
    return;
  }
  const keeps = options.has('-k --keep') || (keepsOriginal(name) && !options.has('--rm'));
  for (const file of files) {
    const result = expands ? file.text.replace(/\.\w+$/, '') : `${file.text}.gz`;
    invocation.write(withText(file, result), derivedFrom(invocation.read(file)));
    if (!expands && !keeps) invocation.write(file, EMPTY);
  }
};

export const ARCHIVE_PROGRAMS: ProgramTable = {
  'tar gtar bsdtar gnutar': tar,
  zip,
  unzip: program(
    { valued: '-d -x -P -O -I', flags: '-p -c -l -t -v -z -Z -f -u -n -o -q -a -j -C -L -X -V -K -M -T' },
    unzip,
  ),
  '7z 7za 7zr 7zz rar unrar': verbs(
    { 'a|u': addsToArchive({ moves: false }), 'm|mf': addsToArchive({ moves: true }), 'x|e': extractArchive },
    { noClusters: true },
  ),
  'ar gar llvm-ar': program(
    { valued: '--plugin --target --output', flags: '-r -q -c -s -u -v -p -t -x -d -m -D -U' },
    ar,
  ),
  jar: program(
    {
      valued: '-f --file -C -m --manifest -e --main-class --release',
      flags: '-c --create -u --update -t --list -x --extract -v --verbose -M -0',
    },
    jar,
  ),
  pax: program({ valued: '-f -b -o -p -s -x', flags: '-r -w -a -d -k -l -u -v -z -j' }, pax),
  cpio: program({ valued: '-F --file -I -O -D --directory -H --format -R --owner', dryRun: '-t --list' }, cpio),
  'gzip gunzip zcat gzcat pigz unpigz bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd zstdmt zstdcat lz4 brotli': program(
    {
      valued: '-S --suffix -T --threads -o --output',
      flags: `-c --stdout --to-stdout -d --decompress --uncompress -z --compress -f --force -k --keep --rm -l --list -n -N -q
        --quiet -r --recursive --rsyncable -t --test -v --verbose --fast --best -e --extreme`,
      dryRun: '-l --list -t --test',
    },
    compress,
  ),
};
