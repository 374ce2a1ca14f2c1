import { decoded } from '../interpreter/encoding.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { derivedFrom, EMPTY, literal, texts, type Value, withText } from '../interpreter/value.ts';
import { UNNAMED_FILE } from '../interpreter/written-paths.ts';
import { childOf } from '../paths/resolve.ts';
import { type Handler, type ProgramTable, program, verbs } from './declare.ts';

/** A longer first word is no cluster of tar's flags. */
const MAX_CLUSTER_LENGTH = 16;
const TAR_LETTERS_WITH_VALUE = ['f', 'C', 'T', 'X', 'b'];

/** Unpacking writes files whose names only the archive knows, unless members are named. */
function unpackInto(
  invocation: Invocation,
  folder: Value | undefined,
  archive: Value,
  members: readonly Value[],
): void {
  // An archive that is unpacked at the root is taken to install into the system.
  const unnamed = folder?.text === '/' ? childOf('usr', UNNAMED_FILE) : UNNAMED_FILE;
  for (const name of members.length > 0 ? texts(members) : [unnamed]) {
    invocation.write(literal(childOf(folder?.text ?? '.', name)), derivedFrom(archive), 'edit');
  }
}

function pack(invocation: Invocation, files: readonly Value[], { recursive }: { recursive: boolean }): Value {
  return derivedFrom(...files.map((file) => invocation.read(file, recursive)));
}

const tarWithDashes = program(
  {
    valued:
      '-f --file -C --directory -T --files-from -X --exclude --transform --to-command -I --use-compress-program -b',
    abbreviates: '--create --extract --list --append --remove-files --to-stdout',
  },
  (invocation, options, members) => {
    const archive = options.value('-f --file');
    const folder = options.value('-C --directory');
    const checkpoint = options.value('--checkpoint-action');
    const hook =
      options.value('--to-command') ?? (checkpoint && withText(checkpoint, checkpoint.text.replace(/^exec=/, '')));
    if (hook) invocation.shell(hook);

    if (options.has('-x --extract --get')) {
      const content = archive ? invocation.read(archive) : invocation.stdin;
      if (options.has('-O --to-stdout')) invocation.print(derivedFrom(content));
      else unpackInto(invocation, folder, content, members);
    } else if (options.has('-c --create -r --append -u')) {
      const inFolder = invocation.elsewhere({ folder });
      const content = pack(inFolder, members, { recursive: true });
      const isOnOtherHost = archive?.text.includes(':') && !/^\w:/.test(archive.text);
      if (isOnOtherHost) invocation.send(content);
      else invocation.output(archive, content);
      if (options.has('--remove-files')) for (const member of members) inFolder.remove(member, { recursive: true });
    }
  },
);

/** The first word may be a cluster with no dash, whose letters take their values in order: `tar czf out.tgz`. */
function tar(invocation: Invocation): void {
  const [first, ...rest] = invocation.args;
  if (!first || first.text.startsWith('-') || first.text.length > MAX_CLUSTER_LENGTH) {
    tarWithDashes(invocation);
    return;
  }
  const spelledOut = [...first.text].flatMap((letter) => [
    literal(`-${letter}`),
    ...(TAR_LETTERS_WITH_VALUE.includes(letter) ? rest.splice(0, 1) : []),
  ]);
  tarWithDashes(invocation.elsewhere({}, [...spelledOut, ...rest]));
}

const zip: Handler = (invocation, options, [archive, ...members]) => {
  const recursive = options.has('-r -R --recurse-paths') || invocation.name !== 'zip';
  invocation.output(archive, pack(invocation, members, { recursive }));
  if (options.has('-m --move -sdel')) for (const member of members) invocation.remove(member, { recursive });
};

const unzip: Handler = (invocation, options, [archive, ...members]) => {
  const content = archive ? invocation.read(archive) : invocation.stdin;
  if (options.has('-p -c')) invocation.print(derivedFrom(content));
  else unpackInto(invocation, options.value('-d'), content, members);
};

const compress: Handler = (invocation, options, files) => {
  const expands = options.has('-d --decompress') || invocation.name.includes('un') || invocation.name.endsWith('cat');
  const convert = (content: Value): Value => (expands ? decoded(content) : derivedFrom(content));
  if (files.length === 0 || options.has('-c --stdout') || invocation.name.endsWith('cat')) {
    invocation.print(convert(invocation.input(files)));
    return;
  }
  for (const file of files) {
    const name = expands ? file.text.replace(/\.\w+$/, '') : `${file.text}.gz`;
    invocation.write(withText(file, name), derivedFrom(invocation.read(file)));
    if (!expands && !options.has('-k --keep')) invocation.write(file, EMPTY);
  }
};

export const ARCHIVE_PROGRAMS: ProgramTable = {
  'tar gtar bsdtar': tar,
  zip: program({ valued: '-x --exclude -i -P --password -b' }, zip),
  unzip: program({ valued: '-d -x -P', dryRun: '-l -t -v -Z' }, unzip),
  '7z 7za 7zz rar': verbs(
    {
      'a|u': zip,
      'x|e': (invocation, options, [archive]) => {
        const folder = options.given.find(({ name }) => name.startsWith('-o'))?.name.slice('-o'.length);
        unpackInto(invocation, folder ? literal(folder) : undefined, invocation.input(archive ? [archive] : []), []);
      },
    },
    { noClusters: true },
  ),
  'gzip gunzip zcat bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd zstdcat lz4': program({ dryRun: '-l -t' }, compress),
};
