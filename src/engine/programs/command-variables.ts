import type { Invocation } from '../interpreter/invocation.ts';
import { followScript, followText } from '../interpreter/running.ts';
import { assignmentIn, concat, EMPTY, hasKnownText, literal, mapText, type Value } from '../interpreter/value.ts';
import { byEachName, oneOf, words } from '../word-lists.ts';
import { programName } from './names.ts';

const PAGERS = 'PAGER LESSOPEN LESSCLOSE';
const EDITORS = 'EDITOR VISUAL';

/** Programs, and the environment variables whose value they run as a command. Git's table has its own. */
const COMMAND_VARIABLES = byEachName({
  'gh glab': `${PAGERS} ${EDITORS} GH_PAGER GH_EDITOR GH_BROWSER BROWSER GIT_SSH_COMMAND`,
  'less zless more man perldoc pydoc': `${PAGERS} MANPAGER PERLDOC_PAGER`,
  'psql mysql aws bat delta': `${PAGERS} PSQL_PAGER AWS_PAGER BAT_PAGER DELTA_PAGER`,
  'systemctl journalctl': `${PAGERS} ${EDITORS} SYSTEMD_PAGER SYSTEMD_EDITOR`,
  'crontab sudoedit visudo kubectl oc sops pass hg svn npm rails': `${EDITORS} SUDO_EDITOR KUBE_EDITOR SOPS_EDITOR HGEDITOR SVN_EDITOR`,
  'ssh scp sftp ssh-add': 'SSH_ASKPASS',
  rsync: 'RSYNC_RSH RSYNC_CONNECT_PROG',
  'restic borg': 'RESTIC_PASSWORD_COMMAND BORG_PASSCOMMAND BORG_RSH',
  fzf: 'FZF_DEFAULT_COMMAND',
  'xdg-open sensible-browser': 'BROWSER',
});

const setsVariables = oneOf('env sudo nohup time exec cross-env');

/** Reads the commands that a program is handed in its environment, as in `MANPAGER='…' man ls`. */
export function runCommandVariables(invocation: Invocation, argv: readonly Value[]): void {
  const programAt = argv.findIndex(({ text }) => !setsVariables(text) && !text.includes('=') && !text.startsWith('-'));
  const program = argv[programAt];
  if (!program) return;
  if (program.text.endsWith('.sh')) readStartUpFile(invocation, invocation.context.exported('BASH_ENV'));

  const given = new Map(
    argv
      .slice(0, programAt)
      .map(assignmentIn)
      .filter((each) => each !== undefined),
  );
  for (const name of words(COMMAND_VARIABLES.get(programName(program)) ?? '')) {
    const command = given.get(name) ?? invocation.context.exported(name);
    if (!command || !(hasKnownText(command) || command.origins.length > 0)) continue;
    // `LESSOPEN` starts with a bar. The variable is cleared, since its command may start the same program again.
    const text = mapText(command, (line) => line.replace(/^\|+-?/, ''));
    const launch = { variables: new Map([[name, EMPTY]]) };
    followText(invocation, text, (script, line) => script.shell(line, launch));
  }
}

/** Reads a file that a shell runs before its own script. */
export function readStartUpFile(invocation: Invocation, file: Value | undefined): void {
  if (!file || file.text === '') return;
  const launch = { variables: new Map(['BASH_ENV', 'ENV', 'ZDOTDIR'].map((name) => [name, EMPTY])) };
  for (const expansion of expansionOf(file)) invocation.shell(expansion, launch);
  followScript(invocation, file, (script, text) => script.shell(text, launch));
}

/** A command that runs the substitutions in a text, if it has any. */
export function expansionOf(text: Value): Value[] {
  return /\$\(|`/.test(text.text) ? [concat([literal(': "'), text, literal('"')])] : [];
}
