import type { Site } from '../interpreter/effect.ts';
import type { Invocation, Launch } from '../interpreter/invocation.ts';
import { Options } from '../interpreter/options.ts';
import {
  concat,
  derivedFrom,
  isLiteral,
  literal,
  pattern,
  texts,
  unknownFrom,
  type Value,
  withoutOrigins,
  withText,
} from '../interpreter/value.ts';
import { childOf } from '../paths/resolve.ts';
import { type Handler, type ProgramTable, program, uploads } from './declare.ts';
import { talksToSocket } from './encodings.ts';

const SSH_OPTIONS = { valued: '-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w', stopsAtOperand: true };
const SHELL_NAME = /\b(?:(?:ba|z|da|k|a)?sh|cmd|powershell|pwsh)\b/;

/** A container's working folder is taken to be a project like ours, which cannot be looked at. */
export function inContainer(invocation: Invocation, site: Site, folder?: Value): Launch {
  return { site, folder: folder ?? literal(invocation.machine.workspace ?? '/app'), dialect: 'bash' };
}

/** Runs text on another machine, starting in its home folder. */
export function runRemotely(invocation: Invocation, command: readonly Value[]): void {
  invocation.send(withoutOrigins(derivedFrom(invocation.stdin, ...command), 'token'));
  const launch = { site: 'remote', folder: literal(invocation.machine.home) } as const;
  if (command.length > 0) invocation.shell(concat(command, ' '), launch);
  else if (isLiteral(invocation.stdin) || invocation.hasInput)
    invocation.shell(invocation.stdin, { ...launch, stdin: literal('') });
}

const ssh: Handler = (invocation, options, [, ...rest]) => {
  // Options may also follow the host.
  const afterHost = new Options(rest, SSH_OPTIONS);
  for (const setting of [...options.values('-o'), ...afterHost.values('-o')]) {
    const [, name, command] = /^(proxy|local|remote)command[= ](.*)/is.exec(setting.text) ?? [];
    if (command && name?.toLowerCase() === 'remote') runRemotely(invocation, [withText(setting, command)]);
    else if (command) invocation.shell(withText(setting, command));
  }
  runRemotely(invocation, afterHost.operands);
};

function isRemote({ text }: Value): boolean {
  return /^[^/\\]{2,}:/.test(text);
}

function remotePath(word: Value): Value {
  return withText(word, word.text.replace(/^[^:]*:+(?:~\/?)?/, '') || '.');
}

function transfer(invocation: Invocation, operands: readonly Value[], recursive: boolean): void {
  const destination = operands.at(-1);
  const sources = operands.slice(0, -1);
  if (!destination) return;
  const remote = (): Invocation => invocation.elsewhere({ site: 'remote', folder: literal(invocation.machine.home) });
  for (const source of sources) {
    const content = isRemote(source)
      ? derivedFrom(remote().read(remotePath(source), recursive), unknownFrom('download', source.text))
      : invocation.read(source, recursive);
    const copiesContents = invocation.name === 'rsync' && source.text.endsWith('/');
    if (isRemote(destination)) invocation.send(content);
    else if (copiesContents) invocation.write(withText(destination, childOf(destination.text, '…')), content, 'edit');
    else
      invocation.write(
        invocation.landing(isRemote(source) ? remotePath(source) : source, destination, sources.length > 1),
        content,
      );
  }
}

const rsync: Handler = (invocation, options, operands) => {
  if (operands.length < 2) return;
  transfer(invocation, operands, options.has('-r -a --recursive --archive'));
  const destination = operands.at(-1) as Value;
  const sources = operands.slice(0, -1);
  if (options.has('--remove-source-files')) {
    for (const source of sources.filter((each) => !isRemote(each))) invocation.remove(source, true);
  }
  if (!options.given.some(({ name }) => name === '--del' || name.startsWith('--delete'))) return;
  if (isRemote(destination)) {
    invocation.act('resource.data', `files under ${destination.text} that the source lacks`);
    return;
  }
  for (const source of sources) {
    const mirrored = /\/\.?$|^\.$/.test(source.text) ? destination : invocation.landing(source, destination, true);
    invocation.remove(pattern(childOf(mirrored.text, '*')), true);
  }
};

const netcat: Handler = (invocation, options) => {
  if (options.has('-z')) return;
  if (options.has('-e -c --exec --sh-exec --lua-exec')) invocation.act('run.remote-shell');
  talksToSocket(invocation);
};

const socat: Handler = (invocation, _options, addresses) => {
  if (!texts(addresses).some((address) => /^(?:tcp|udp|openssl|ssl|socks|proxy|sctp)/i.test(address))) return;
  for (const address of addresses) {
    const [, kind = '', rest = ''] = /^(exec|system|shell|file|open|gopen):([^,]*)/i.exec(address.text) ?? [];
    const runsProgram = /^(?:exec|system|shell)$/i.test(kind);
    if (runsProgram && SHELL_NAME.test(rest)) invocation.act('run.remote-shell');
    else if (runsProgram)
      invocation.send(invocation.capture((launch) => invocation.shell(withText(address, rest), launch)));
    else if (rest) invocation.send(invocation.read(withText(address, rest.replace(/^~/, invocation.machine.home))));
  }
  talksToSocket(invocation);
};

const mail: Handler = (invocation, options, operands) => {
  const attachments = options.values('-a -A --attach').map((file) => invocation.read(file));
  invocation.send(derivedFrom(invocation.stdin, ...attachments, ...operands, ...options.values('-s')));
};

/** `sftp` and `ftp` take their commands on standard input. */
const fileSession: Handler = (invocation, options) => {
  const script = concat([invocation.stdin, ...options.values('-e -c')], '\n');
  for (const [, file = ''] of script.text.matchAll(/\bm?put +(?:-r +)?([^\s;]+)/g)) {
    invocation.send(invocation.read(literal(file.replace(/^~/, invocation.machine.home)), true));
  }
};

export const REMOTE_PROGRAMS: ProgramTable = {
  'ssh autossh mosh plink': program(SSH_OPTIONS, ssh),
  'scp pscp': program({ valued: '-c -F -i -J -l -o -P -S' }, (invocation, options, operands) =>
    transfer(invocation, operands, options.has('-r')),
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
  'nc ncat netcat telnet websocat': program({ valued: '-e -c -p -s -w -i -q -x --exec --sh-exec' }, netcat),
  socat: program({}, socat),
  'ttyd gotty': program({}, 'run.remote-shell'),
  'mail mailx mutt sendmail msmtp swaks': program({ valued: '-a -A --attach -s -r' }, mail),
  'dig nslookup host ping whois traceroute': (invocation) => invocation.send(derivedFrom(...invocation.args)),
  'croc wormhole ffsend pastebinit': program({ valued: '--code' }, uploads),
};
