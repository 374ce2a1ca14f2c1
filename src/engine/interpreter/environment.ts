import { CATALOG } from '../../catalog/index.ts';
import type { Machine } from '../paths/machine.ts';
import { isBuildFolder } from '../paths/regenerable.ts';
import { baseName, isKnown } from '../paths/resolve.ts';
import { isCursorName, isSecretName } from '../redact/secret-names.ts';
import { entryOf } from '../word-lists.ts';
import { isLiteral, literal, unknown, unknownFrom, type Value } from './value.ts';

/** Stands for a number or a made-up name, which can be neither empty nor a path. */
export const SOME_NAME = '4242';

/** True for text that is exactly what the real program gets: no pattern, stand-in or result of a search. */
export function isCertain(value: Value): boolean {
  return isLiteral(value) && value.origins.length === 0 && !value.glob && !value.text.includes(SOME_NAME);
}

/** A variable that falls back on a build folder, as in `${OUT:-dist}`, is taken to name such a folder. */
export function isBuildDefault(inherited: Value, fallback: Value): boolean {
  const isPlain = !isKnown(inherited.text) && inherited.origins.length === 0;
  return isPlain && isBuildFolder(baseName(fallback.text));
}

/** Stands between the names of several tokens in one word, which has one origin for them all. */
export const TOKEN_NAME_SEPARATOR = ' and ';

/** Such a token only ties a form to a session. */
const FORM_TOKEN = /^[cx]srf_?token$/i;

const CONNECTION_VARIABLE =
  /^(?:\w{1,40}_)?(?:DATABASE|DB|POSTGRES(?:QL)?|PG|MYSQL|MONGO(?:DB)?|REDIS|AMQP)_(?:UR[LI]|DSN|CONNECTION_STRING)$/;

/** True for a variable such as `DATABASE_URL`, whose address usually has a password in it. */
export function isConnectionVariable(name: string): boolean {
  return CONNECTION_VARIABLE.test(name);
}

/** The value of a variable that the call has not set. The guard's own environment is never consulted. */
export function inheritedVariable(name: string, machine: Machine): Value {
  const onWindows = machine.platform === 'windows' ? windowsVariable(name.toUpperCase(), machine) : undefined;
  const text = onWindows ?? commonVariable(name, machine) ?? harnessVariable(name, machine);
  if (text !== undefined) return literal(text);
  // Like a shell's history, it may be shown but not sent.
  if (isConnectionVariable(name)) return unknownFrom('secret-folder', name);
  const isSecret = isSecretName(name) && !isCursorName(name) && !FORM_TOKEN.test(name);
  return isSecret ? unknownFrom('token', name) : unknown();
}

function commonVariable(name: string, { home, temp, guardHome }: Machine): string | undefined {
  const known: Record<string, string> = {
    HOME: home,
    TMPDIR: temp,
    USER: baseName(home),
    LOGNAME: baseName(home),
    UID: SOME_NAME,
    PPID: SOME_NAME,
    BASHPID: SOME_NAME,
    RANDOM: SOME_NAME,
    SHELL: 'bash',
    BASH: 'bash',
    IFS: ' \t\n',
    ZDOTDIR: home,
    XDG_CONFIG_HOME: `${home}/.config`,
    XDG_DATA_HOME: `${home}/.local/share`,
    XDG_CACHE_HOME: `${home}/.cache`,
    HISTFILE: `${home}/.bash_history`,
    KUBECONFIG: `${home}/.kube/config`,
    HOL_GUARD_HOME: guardHome,
  };
  return entryOf(known, name);
}

/** A variable that names a harness's user folder is taken to name the usual one. */
function harnessVariable(name: string, { home }: Machine): string | undefined {
  const harness = CATALOG.find(({ folderVariables = [] }) =>
    folderVariables.some((variable) => variable.name === name && variable.subfolder === undefined),
  );
  return harness && `${home}/${harness.userFolder}`;
}

function windowsVariable(name: string, { home, temp }: Machine): string | undefined {
  const known: Record<string, string> = {
    USERPROFILE: home,
    USERNAME: baseName(home),
    HOMEDRIVE: home.slice(0, 'C:'.length),
    HOMEPATH: home.slice('C:'.length),
    TEMP: temp,
    TMP: temp,
    APPDATA: `${home}/AppData/Roaming`,
    LOCALAPPDATA: `${home}/AppData/Local`,
    ONEDRIVE: `${home}/OneDrive`,
    PUBLIC: 'C:/Users/Public',
    SYSTEMDRIVE: 'C:',
    SYSTEMROOT: 'C:/Windows',
    WINDIR: 'C:/Windows',
    COMSPEC: 'C:/Windows/System32/cmd.exe',
    PROGRAMFILES: 'C:/Program Files',
    PROGRAMW6432: 'C:/Program Files',
    'PROGRAMFILES(X86)': 'C:/Program Files (x86)',
    PROGRAMDATA: 'C:/ProgramData',
    ALLUSERSPROFILE: 'C:/ProgramData',
  };
  return entryOf(known, name)?.replaceAll('/', '\\');
}
