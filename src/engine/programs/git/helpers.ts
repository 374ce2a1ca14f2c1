import type { Invocation, Launch } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { NULL_STREAM } from '../../interpreter/streams.ts';
import { EMPTY, type Value, withText } from '../../interpreter/value.ts';
import { words } from '../../word-lists.ts';

// Variables whose value git runs as a command. Git itself takes the output of the second kind.
const SHOWN_HELPERS = words('GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_PAGER GIT_EXTERNAL_DIFF EDITOR VISUAL PAGER');
const QUIET_HELPERS = words('GIT_SSH_COMMAND GIT_SSH GIT_PROXY_COMMAND GIT_ASKPASS');

const EXTERNAL_TRANSPORT = 'ext::';
/** In that transport's command, `% ` is a space within a word. */
const UNESCAPED_SPACE = /(?<!%) /;

/** Follows a command that git runs for a purpose of its own, as an editor, a filter or a transport. */
export function runHelper(invocation: Invocation, command: Value, launch: Launch = {}): void {
  if (command.text === '') return;
  // The command inherits these, so a git that it starts would otherwise run it again without end.
  const inherited = [...SHOWN_HELPERS, ...QUIET_HELPERS, 'GIT_CONFIG_KEY_0', 'GIT_CONFIG_PARAMETERS'];
  const variables = new Map(inherited.map((name) => [name, EMPTY]));
  invocation.shell(command, { variables, stdin: EMPTY, stdout: NULL_STREAM, ...launch });
}

export function followHelperVariables(invocation: Invocation): void {
  const { exported, stdout } = invocation.context;
  for (const name of SHOWN_HELPERS) runHelper(invocation, exported(name) ?? EMPTY, { stdout });
  for (const name of QUIET_HELPERS) runHelper(invocation, exported(name) ?? EMPTY);
}

/** Follows the commands that reach a remote: those given for its end, and that of an `ext::` address. */
export function followTransport(invocation: Invocation, options: Options, remote: Value | undefined): void {
  for (const command of options.values('--upload-pack --receive-pack --exec')) runHelper(invocation, command);
  if (!remote?.text.startsWith(EXTERNAL_TRANSPORT)) return;
  const argv = remote.text.slice(EXTERNAL_TRANSPORT.length).split(UNESCAPED_SPACE);
  invocation.run(argv.map((word) => withText(remote, word.replaceAll('% ', ' '))));
}
