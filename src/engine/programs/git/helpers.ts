import type { Invocation, Launch } from '../../interpreter/invocation.ts';
import type { Options } from '../../interpreter/options.ts';
import { EMPTY, type Value, withText } from '../../interpreter/value.ts';
import { words } from '../../word-lists.ts';

/** Variables whose value git runs as a command. */
export const HELPER_VARIABLES = words(`
  GIT_SSH_COMMAND GIT_SSH GIT_PROXY_COMMAND GIT_ASKPASS GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_PAGER GIT_EXTERNAL_DIFF
  EDITOR VISUAL PAGER`);

const EXTERNAL_TRANSPORT = 'ext::';
/** In that transport's command, `% ` is a space within a word. */
const UNESCAPED_SPACE = /(?<!%) /;

/** Follows a command that git runs for a purpose of its own, as an editor, a filter or a transport. */
export function runHelper(invocation: Invocation, command: Value, launch: Launch = {}): void {
  if (command.text === '') return;
  // The command inherits these, so a git that it starts would otherwise run it again without end.
  const inherited = [...HELPER_VARIABLES, 'GIT_CONFIG_KEY_0', 'GIT_CONFIG_PARAMETERS'];
  const variables = new Map(inherited.map((name) => [name, EMPTY]));
  invocation.shell(command, { variables, stdin: EMPTY, stdout: invocation.context.stdout, ...launch });
}

/** Follows the commands that reach a remote: those given for its end, and that of an `ext::` address. */
export function followTransport(invocation: Invocation, options: Options, remote: Value | undefined): void {
  for (const command of options.values('--upload-pack --receive-pack --exec')) runHelper(invocation, command);
  if (!remote?.text.startsWith(EXTERNAL_TRANSPORT)) return;
  const argv = remote.text.slice(EXTERNAL_TRANSPORT.length).split(UNESCAPED_SPACE);
  invocation.run(argv.map((word) => withText(remote, word.replaceAll('% ', ' '))));
}
