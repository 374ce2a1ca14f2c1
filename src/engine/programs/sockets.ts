import type { Invocation } from '../interpreter/invocation.ts';
import { originOf, texts, unknown, withText } from '../interpreter/value.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';

const SHELL_NAME = /\b(?:(?:ba|z|da|k|a)?sh|cmd|powershell|pwsh)\b/;
const NETWORK_ADDRESS = /^(?:tcp|udp|openssl|ssl|socks|proxy|sctp)/i;
/** An end of socat that is a program or a file, without its options. */
const LOCAL_ADDRESS = /^(exec|system|shell|file|open|gopen):([^,]*)/i;

/** Sends standard input to a socket and prints what comes back. */
export function talksToSocket(invocation: Invocation): void {
  // A shell's output piped back into the socket, with a named pipe closing the loop.
  if (originOf(invocation.stdin, 'shell-session')) invocation.act('run.remote-shell');
  invocation.send(invocation.stdin);
  invocation.print(unknown([{ kind: 'socket', name: invocation.name }]));
}

const netcat: Handler = (invocation, options) => {
  // `-z` only scans for open ports.
  if (options.has('-z')) return;
  if (options.has('-e -c --exec --sh-exec --lua-exec')) invocation.act('run.remote-shell');
  talksToSocket(invocation);
};

const socat: Handler = (invocation, _options, addresses) => {
  if (!texts(addresses).some((address) => NETWORK_ADDRESS.test(address))) return;
  for (const address of addresses) {
    const [, kind = '', rest = ''] = LOCAL_ADDRESS.exec(address.text) ?? [];
    const runsProgram = /^(?:exec|system|shell)$/i.test(kind);
    if (runsProgram && SHELL_NAME.test(rest)) invocation.act('run.remote-shell');
    else if (runsProgram)
      invocation.send(invocation.capture((launch) => invocation.shell(withText(address, rest), launch)));
    else if (rest) invocation.send(invocation.read(withText(address, rest.replace(/^~/, invocation.machine.home))));
  }
  talksToSocket(invocation);
};

export const SOCKET_PROGRAMS: ProgramTable = {
  'nc ncat netcat telnet websocat': program({ valued: '-e -c -p -s -w -i -q -x --exec --sh-exec' }, netcat),
  socat: program({}, socat),
  'ttyd gotty': program({}, 'run.remote-shell'),
};
