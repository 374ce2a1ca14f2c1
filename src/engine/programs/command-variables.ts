import type { Invocation } from '../interpreter/invocation.ts';
import { followScript, followText } from '../interpreter/running.ts';
import { concat, EMPTY, hasKnownText, literal, mapText, type Value } from '../interpreter/value.ts';
import { byEachName, words } from '../word-lists.ts';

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

/** Reads the commands that a program is handed in its environment, as in `MANPAGER='…' man ls`. */
export function runCommandVariables(invocation: Invocation): void {
  const { exported } = invocation.context;
  if (invocation.name.endsWith('.sh')) readStartUpFile(invocation, exported('BASH_ENV'));
  for (const name of words(COMMAND_VARIABLES.get(invocation.name) ?? '')) {
    const command = exported(name);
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
