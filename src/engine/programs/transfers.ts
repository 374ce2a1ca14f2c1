import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import {
  concat,
  derivedFrom,
  literal,
  pattern,
  split,
  unknown,
  unknownFrom,
  type Value,
  withText,
} from '../interpreter/value.ts';
import { isRemotePath, UNNAMED_FILE } from '../interpreter/written-paths.ts';
import { childOf, isKnown } from '../paths/resolve.ts';
import { withHome } from '../paths/tilde.ts';
import { type Handler, type ProgramSpec, type ProgramTable, program } from './declare.ts';
import { readSshSettings, runTransport } from './remote.ts';
import { onRemoteMachine } from './sites.ts';

/** The host of `host:path`, with a `~/`, since a relative path starts at home anyway. */
const HOST_PREFIX = /^[^:]*:+(?:~\/?)?/;
/** To rsync, a source that ends in a slash or a dot means what the folder holds. */
const FOLDER_CONTENTS = /\/\.?$|^\.$/;
const SESSION_WORD = /"([^"]*)"|'([^']*)'|(\S+)/g;

const SCP_OPTIONS: ProgramSpec = {
  valued: '-c -D -F -i -J -l -o -P -S -X',
  flags: '-3 -4 -6 -A -B -C -O -p -q -R -r -s -T -v',
};

const RSYNC_OPTIONS: ProgramSpec = {
  valued: `-e --rsh --rsync-path -f --filter --exclude --include --exclude-from --include-from --files-from --port --address
    --bwlimit --chmod --chown --usermap --groupmap --link-dest --copy-dest --compare-dest --backup-dir --suffix
    --partial-dir -T --temp-dir --log-file --log-file-format --out-format --password-file --early-input --timeout
    --contimeout -B --block-size --max-delete --max-size --min-size --max-alloc -@ --modify-window -M --remote-option
    --info --debug --stderr --sockopts --outbuf --protocol --iconv --checksum-choice --cc --checksum-seed
    --compress-choice --zc --compress-level --zl --skip-compress --stop-after --stop-at --copy-as --write-batch
    --only-write-batch --read-batch --config`,
  flags: `-v --verbose -q --quiet -c --checksum -a --archive -r --recursive -R --relative -b --backup -u --update --inplace
    --append --append-verify -d --dirs --old-dirs --mkpath -l --links -L --copy-links --copy-unsafe-links --safe-links
    --munge-links -k --copy-dirlinks -K --keep-dirlinks -H --hard-links -p --perms -E --executability -A --acls -X
    --xattrs -o --owner -g --group --devices --copy-devices --write-devices --specials -D -t --times -U --atimes
    --open-noatime -N --crtimes -O --omit-dir-times -J --omit-link-times --super --fake-super -S --sparse --preallocate
    -n --dry-run -W --whole-file -x --one-file-system --existing --ignore-existing --remove-source-files
    --remove-sent-files --del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded
    --ignore-missing-args --delete-missing-args --ignore-errors --force --partial --delay-updates -m --prune-empty-dirs
    --numeric-ids -I --ignore-times --size-only -y --fuzzy -z --compress -C --cvs-exclude -F -0 --from0 --old-args -s
    --secluded-args --protect-args --trust-sender --blocking-io --stats -8 --8-bit-output -h --human-readable --progress
    -P -i --itemize-changes --list-only --fsync -4 --ipv4 -6 --ipv6 -V --daemon`,
};

const SESSION_OPTIONS: ProgramSpec = { valued: '-B -b -c -D -e -F -f -i -J -l -o -P -p -R -S -s -U -u -X' };

/** A host may be one letter long where that is no drive, as it is when a variable names it. */
function isOnHost({ text }: Value, { machine }: Invocation): boolean {
  return isRemotePath(text) || text.startsWith('\0:') || (machine.platform !== 'windows' && /^\w:/.test(text));
}

function remotePath(word: Value): Value {
  return withText(word, word.text.replace(HOST_PREFIX, '') || '.');
}

function transfer(invocation: Invocation, operands: readonly Value[], { recursive }: { recursive: boolean }): void {
  const destination = operands.at(-1);
  const sources = operands.slice(0, -1);
  if (!destination) return;
  invocation.send(concat(operands.filter((operand) => isOnHost(operand, invocation))));
  for (const source of sources) {
    const isDownload = isOnHost(source, invocation);
    const path = isDownload ? remotePath(source) : source;
    const found = (isDownload ? invocation.elsewhere(onRemoteMachine(invocation)) : invocation).read(path, recursive);
    const content = isDownload ? derivedFrom(found, unknownFrom('download', source.text)) : found;
    const copiesContents = invocation.name === 'rsync' && source.text.endsWith('/');
    if (isOnHost(destination, invocation)) invocation.send(content);
    else if (copiesContents)
      invocation.write(withText(destination, childOf(destination.text, UNNAMED_FILE)), content, 'edit');
    else invocation.write(invocation.landing(path, destination, { intoFolder: sources.length > 1 }), content);
  }
}

const scp: Handler = (invocation, options, operands) => {
  readSshSettings(invocation, options);
  for (const program of options.values('-S -D')) runTransport(invocation, program);
  transfer(invocation, operands, { recursive: options.has('-r') });
};

/** Parses for itself, since a dry run still starts the commands that make the connection. */
function rsync(invocation: Invocation): void {
  const options = invocation.options(RSYNC_OPTIONS);
  if (options.isExcusedBy('--help')) return;
  for (const command of options.values('-e --rsh')) runTransport(invocation, command);
  for (const command of options.values('--rsync-path'))
    runTransport(invocation.elsewhere(onRemoteMachine(invocation)), command);
  for (const log of options.values('--log-file')) invocation.write(log, unknown(), 'append');

  const destination = options.operands.at(-1);
  const sources = options.operands.slice(0, -1);
  const isDryRun = options.isExcusedBy('-n --n --dry-run') || options.isExcusedBy('--list-only');
  if (!destination || sources.length === 0 || isDryRun) return;
  const listed = options.values('--files-from').flatMap((file) => split(invocation.read(file), '\n'));
  const picked = listed
    .filter(({ text }) => isKnown(text))
    .map(({ text }) => literal(childOf(sources[0]?.text ?? '.', text)));
  transfer(invocation, [...(picked.length > 0 ? picked : sources), destination], {
    recursive: options.has('-r -a --recursive --archive'),
  });
  for (const batch of options.values('--write-batch --only-write-batch')) invocation.write(batch);
  if (options.has('--remove-source-files --remove-sent-files')) removeSources(invocation, sources);
  if (deletesExtraFiles(options)) removeExtraFiles(invocation, sources, destination);
}

function removeSources(invocation: Invocation, sources: readonly Value[]): void {
  for (const source of sources) {
    if (isOnHost(source, invocation)) invocation.act('resource.data', `the files under ${source.text}`);
    else invocation.remove(source, { recursive: true });
  }
}

function deletesExtraFiles(options: Options): boolean {
  const deletes = options.given.some(({ name }) => name === '--del' || name.startsWith('--delete'));
  return deletes && options.value('--max-delete')?.text !== '0';
}

function removeExtraFiles(invocation: Invocation, sources: readonly Value[], destination: Value): void {
  if (isOnHost(destination, invocation)) {
    invocation.act('resource.data', `files under ${destination.text} that the source lacks`);
    return;
  }
  for (const source of sources) {
    const mirrored = FOLDER_CONTENTS.test(source.text)
      ? destination
      : invocation.landing(source, destination, { intoFolder: true });
    invocation.remove(pattern(childOf(mirrored.text, '*')), { recursive: true });
  }
}

/** `sftp`, `ftp` and their kin take their commands on standard input, from an option or from a batch file. */
const fileSession: Handler = (invocation, options, operands) => {
  const { name } = invocation;
  if (name === 'sftp') readSshSettings(invocation, options);
  const batches = options.values(name === 'lftp' ? '-f' : '-b').map((file) => invocation.readText(file));
  // tftp's command is all the words after `-c`.
  const given =
    name === 'tftp' ? [concat([...options.values('-c'), ...operands.slice(1)], ' ')] : options.values('-e -c');
  for (const line of split(concat([invocation.stdin, ...given, ...batches], '\n'), /[\n;]/)) {
    invocation.countStep();
    runSessionCommand(invocation, line);
  }
};

function runSessionCommand(invocation: Invocation, line: Value): void {
  const text = line.text.trim().replace(/^[@-]+/, '');
  if (text.startsWith('!')) {
    invocation.shell(withText(line, text.slice('!'.length)));
    return;
  }
  const [verb = '', ...rest] = [...text.matchAll(SESSION_WORD)].map(
    ([, double, single, bare]) => double ?? single ?? bare ?? '',
  );
  const paths = rest
    .filter((word) => !word.startsWith('-'))
    .map((word) => pattern(withHome(word, invocation.machine.home)));
  const hasFlag = (flag: RegExp): boolean => rest.some((word) => flag.test(word));
  const isUpload =
    ['put', 'reput', 'send', 'append'].includes(verb) || (verb === 'mirror' && hasFlag(/^-\w*R|^--reverse/));
  for (const path of verb === 'mput' ? paths : paths.slice(0, isUpload ? 1 : 0))
    invocation.send(invocation.readTree(path));

  const [source, destination] = paths;
  if (verb === 'get' && source && destination) invocation.write(destination, unknownFrom('download', source.text));
  const deletesTree =
    (verb === 'rm' && hasFlag(/^-\w*r/)) || (verb === 'mirror' && isUpload && hasFlag(/^-\w*e|^--delete$/));
  if (deletesTree || verb === 'deltree') invocation.act('resource.data', 'files on the server');
}

export const TRANSFER_PROGRAMS: ProgramTable = {
  'scp pscp rcp': program(SCP_OPTIONS, scp),
  rsync,
  'sftp psftp ftp lftp tftp ncftp smbclient': program(SESSION_OPTIONS, fileSession),
};
