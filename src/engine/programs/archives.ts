import type { Invocation } from '../interpreter/invocation.ts';
import { derivedFrom, literal, type Value, withText } from '../interpreter/value.ts';
import { childOf } from '../paths/resolve.ts';
import { type Handler, type ProgramTable, program, verbs } from './declare.ts';
import { decoded } from './encodings.ts';

/** Unpacking writes files whose names only the archive knows, unless members are named. */
function unpackInto(call: Invocation, folder: Value | undefined, archive: Value, members: readonly Value[]): void {
  const names = members.length > 0 ? members.map(({ text }) => text) : ['…'];
  const isRoot = folder?.text === '/' && members.length === 0;
  for (const name of isRoot ? ['usr/…'] : names) {
    call.write(literal(childOf(folder?.text ?? '.', name)), derivedFrom(archive), 'edit');
  }
}

function pack(call: Invocation, files: readonly Value[], recursive: boolean): Value {
  return derivedFrom(...files.map((file) => call.read(file, recursive)));
}

const tarWithDashes = program(
  {
    valued:
      '-f --file -C --directory -T --files-from -X --exclude --transform --to-command -I --use-compress-program -b',
    abbreviates: '--create --extract --list --append --remove-files --to-stdout',
  },
  (call, options, members) => {
    const archive = options.value('-f --file');
    const folder = options.value('-C --directory');
    const checkpoint = options.value('--checkpoint-action');
    const hook =
      options.value('--to-command') ?? (checkpoint && withText(checkpoint, checkpoint.text.replace(/^exec=/, '')));
    if (hook) call.shell(hook);

    if (options.has('-x --extract --get')) {
      const content = archive ? call.read(archive) : call.stdin;
      if (options.has('-O --to-stdout')) call.print(derivedFrom(content));
      else unpackInto(call, folder, content, members);
    } else if (options.has('-c --create -r --append -u')) {
      const inFolder = call.elsewhere({ folder });
      const content = pack(inFolder, members, true);
      if (archive?.text.includes(':') && !/^\w:/.test(archive.text)) call.send(content);
      else call.output(archive, content);
      if (options.has('--remove-files')) for (const member of members) inFolder.remove(member, true);
    }
  },
);

/** The first word may be a cluster with no dash, whose letters take their values in order: `tar czf out.tgz`. */
function tar(call: Invocation): void {
  const [first, ...rest] = call.args;
  if (!first || first.text.startsWith('-') || first.text.length > 16) {
    tarWithDashes(call);
    return;
  }
  const spelledOut = [...first.text].flatMap((letter) => [
    literal(`-${letter}`),
    ...('fCTXb'.includes(letter) ? rest.splice(0, 1) : []),
  ]);
  tarWithDashes(call.elsewhere({}, [...spelledOut, ...rest]));
}

const zip: Handler = (call, options, [archive, ...members]) => {
  const recursive = options.has('-r -R --recurse-paths') || call.name !== 'zip';
  call.output(archive, pack(call, members, recursive));
  if (options.has('-m --move -sdel')) for (const member of members) call.remove(member, recursive);
};

const unzip: Handler = (call, options, [archive, ...members]) => {
  const content = archive ? call.read(archive) : call.stdin;
  if (options.has('-p -c')) call.print(derivedFrom(content));
  else unpackInto(call, options.value('-d'), content, members);
};

const compress: Handler = (call, options, files) => {
  const expands = options.has('-d --decompress') || /un|cat$/.test(call.name);
  const convert = (content: Value): Value => (expands ? decoded(content) : derivedFrom(content));
  if (files.length === 0 || options.has('-c --stdout') || call.name.endsWith('cat')) {
    call.print(convert(call.input(files)));
    return;
  }
  for (const file of files) {
    const name = expands ? file.text.replace(/\.\w+$/, '') : `${file.text}.gz`;
    call.write(withText(file, name), derivedFrom(call.read(file)));
    if (!expands && !options.has('-k --keep')) call.write(file, literal(''));
  }
};

export const ARCHIVE_PROGRAMS: ProgramTable = {
  'tar gtar bsdtar': tar,
  zip: program({ valued: '-x --exclude -i -P -b' }, zip),
  unzip: program({ valued: '-d -x -P', dryRun: '-l -t -v -Z' }, unzip),
  '7z 7za 7zz rar': verbs(
    {
      'a|u': zip,
      'x|e': (call, options, [archive]) => {
        const folder = options.given.find(({ name }) => name.startsWith('-o'))?.name.slice(2);
        unpackInto(call, folder ? literal(folder) : undefined, call.input(archive ? [archive] : []), []);
      },
    },
    { noClusters: true },
  ),
  'gzip gunzip zcat bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd zstdcat lz4': program({ dryRun: '-l -t' }, compress),
};
