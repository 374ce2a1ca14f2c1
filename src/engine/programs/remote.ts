import type { Invocation } from '../interpreter/invocation.ts';
import {
  concat,
  derivedFrom,
  EMPTY,
  isLiteral,
  literal,
  pattern,
  unknownFrom,
  type Value,
  withoutOrigins,
  withText,
} from '../interpreter/value.ts';
import { isRemotePath, UNNAMED_FILE } from '../interpreter/written-paths.ts';
import { childOf } from '../paths/resolve.ts';
import { type Handler, type ProgramTable, program, uploads } from './declare.ts';
import { onRemoteMachine } from './sites.ts';

/** Settings of ssh whose value is a command. */
const COMMAND_SETTING = /^(proxy|local|remote)command[= ](.*)/is;
/** The host of `host:path`, with a `~/`, since a relative path starts at home anyway. */
const HOST_PREFIX = /^[^:]*:+(?:~\/?)?/;
/** To rsync, a source that ends in a slash or a dot means what the folder holds. */
const FOLDER_CONTENTS = /\/\.?$|^\.$/;
const PUT_COMMAND = /\bm?put +(?:-r +)?([^\s;]+)/g;
const SSH_OPTIONS = { valued: '-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w', stopsAtOperand: true };

/** Runs text on another machine. With no command, standard input is the text. */
export function runRemotely(invocation: Invocation, command: readonly Value[]): void {
  invocation.send(withoutOrigins(derivedFrom(invocation.stdin, ...command), 'token'));
  const launch = onRemoteMachine(invocation);
  if (command.length > 0) invocation.shell(concat(command, ' '), launch);
  else if (isLiteral(invocation.stdin) || invocation.hasInput)
    invocation.shell(invocation.stdin, { ...launch, stdin: EMPTY });
}

const ssh: Handler = (invocation, options, [, ...rest]) => {
  // Options may also follow the host.
  const afterHost = invocation.options(SSH_OPTIONS, rest);
  for (const setting of [...options.values('-o'), ...afterHost.values('-o')]) {
    const [, name, command] = COMMAND_SETTING.exec(setting.text) ?? [];
    if (command && name?.toLowerCase() === 'remote') runRemotely(invocation, [withText(setting, command)]);
    else if (command) invocation.shell(withText(setting, command));
  }
  runRemotely(invocation, afterHost.operands);
};

function remotePath(word: Value): Value {
  return withText(word, word.text.replace(HOST_PREFIX, '') || '.');
}

function transfer(invocation: Invocation, operands: readonly Value[], { recursive }: { recursive: boolean }): void {
  const destination = operands.at(-1);
  const sources = operands.slice(0, -1);
  if (!destination) return;
  for (const source of sources) {
    const isDownload = isRemotePath(source.text);
    const path = isDownload ? remotePath(source) : source;
    const found = (isDownload ? invocation.elsewhere(onRemoteMachine(invocation)) : invocation).read(path, recursive);
    const content = isDownload ? derivedFrom(found, unknownFrom('download', source.text)) : found;
    const copiesContents = invocation.name === 'rsync' && source.text.endsWith('/');
    if (isRemotePath(destination.text)) invocation.send(content);
    else if (copiesContents)
      invocation.write(withText(destination, childOf(destination.text, UNNAMED_FILE)), content, 'edit');
    else invocation.write(invocation.landing(path, destination, { intoFolder: sources.length > 1 }), content);
  }
}

const rsync: Handler = (invocation, options, operands) => {
  const destination = operands.at(-1);
  const sources = operands.slice(0, -1);
  if (!destination || sources.length === 0) return;
  transfer(invocation, operands, { recursive: options.has('-r -a --recursive --archive') });
  if (options.has('--remove-source-files')) {
    for (const source of sources.filter((each) => !isRemotePath(each.text)))
      invocation.remove(source, { recursive: true });
  }
  if (!options.given.some(({ name }) => name === '--del' || name.startsWith('--delete'))) return;
  if (isRemotePath(destination.text)) {
    invocation.act('resource.data', `files under ${destination.text} that the source lacks`);
    return;
  }
  for (const source of sources) {
    const mirrored = FOLDER_CONTENTS.test(source.text)
      ? destination
      : invocation.landing(source, destination, { intoFolder: true });
    invocation.remove(pattern(childOf(mirrored.text, '*')), { recursive: true });
  }
};

const mail: Handler = (invocation, options, operands) => {
  const attachments = options.values('-a -A --attach').map((file) => invocation.read(file));
  invocation.send(derivedFrom(invocation.stdin, ...attachments, ...operands, ...options.values('-s')));
};

/** `sftp` and `ftp` take their commands on standard input. */
const fileSession: Handler = (invocation, options) => {
  const script = concat([invocation.stdin, ...options.values('-e -c')], '\n');
  for (const [, file = ''] of script.text.matchAll(PUT_COMMAND)) {
    invocation.send(invocation.readTree(literal(file.replace(/^~/, invocation.machine.home))));
  }
};

export const REMOTE_PROGRAMS: ProgramTable = {
  'ssh autossh mosh plink': program(SSH_OPTIONS, ssh),
  'scp pscp': program({ valued: '-c -F -i -J -l -o -P -S' }, (invocation, options, operands) =>
    transfer(invocation, operands, { recursive: options.has('-r') }),
  ),
  rsync: program(
    {
      valued: `-e --rsh --exclude --include -f --filter --exclude-from --include-from --files-from --rsync-path --port
        --bwlimit --chmod --chown --link-dest --backup-dir --log-file --password-file --timeout`,
      dryRun: '-n --list-only',
    },
    rsync,
  ),
  'sftp ftp lftp': program({ valued: '-e -c -i -P -o -b -u' }, fileSession),
  'mail mailx mutt sendmail msmtp swaks': program({ valued: '-a -A --attach -s -r' }, mail),
  'dig nslookup host ping whois traceroute': (invocation) => invocation.send(derivedFrom(...invocation.args)),
  'croc wormhole ffsend pastebinit': program({ valued: '--code' }, uploads),
};
