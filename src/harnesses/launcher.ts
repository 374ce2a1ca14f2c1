import { shellQuoted } from '../formats/shell-words.ts';

/**
 * A hook that ran to its end exits with this added to its code. Node exits with 0 for an empty script and with 1 for
 * a crash, so without it a damaged runtime would pass for an allow.
 */
const EXIT_OFFSET = 100;

export interface LauncherFacts {
  readonly node: string;
  readonly boot: string;
  readonly guardHome: string;
  readonly home: string;
  /** Bash, even as `sh`, takes options and functions from the environment unless started with `-p`. */
  readonly shIsBash: boolean;
}

/** The script that harnesses call. It stays at one path, whatever becomes of Node or the package. */
export function unixLauncher({ node, boot, guardHome, home, shIsBash }: LauncherFacts): string {
  return `#!/bin/sh${shIsBash ? ' -p' : ''}
# Written by "hol-guard install", which replaces it.
node=${shellQuoted(node)}
boot=${shellQuoted(boot)}
guard_home=${shellQuoted(guardHome)}
user_home=${shellQuoted(home)}
callers_path=$PATH
PATH=/usr/bin:/bin:/run/current-system/sw/bin

refuse() {
  echo "hol-guard cannot start: $1. Ask the user to run \\"hol-guard install\\" again." >&2
  [ "$mode" = hook ] && grep -Eqs '^[[:space:]]*on_error[[:space:]]*=[[:space:]]*.allow' "$guard_home/settings.toml" && exit 0
  exit 2
}

accept_node() {
  [ -x "$1" ] && [ "$(env -i "$1" -p 'typeof process.getBuiltinModule' 2>/dev/null </dev/null)" = function ] && node=$1
}

find_node() {
  for candidate in "$guard_home/runtime/node" /opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node \\
    "$user_home"/.nvm/versions/node/*/bin/node "$user_home"/.local/share/fnm/node-versions/*/installation/bin/node \\
    "$user_home"/.volta/tools/image/node/*/bin/node "$user_home"/.asdf/installs/nodejs/*/bin/node \\
    "$user_home"/.local/share/mise/installs/node/*/bin/node; do
    accept_node "$candidate" && return
  done
  # A project can set PATH, so it comes last, and never leads into the project.
  project=$(cd -P "\${CLAUDE_PROJECT_DIR:-.}" 2>/dev/null && pwd)
  IFS=:
  for folder in $callers_path; do
    folder=$(cd -P "$folder" 2>/dev/null && pwd) || continue
    case $folder/ in "$project"/* | "$(pwd -P)"/*) continue ;; esac
    accept_node "$folder/node" && return
  done
  return 1
}

# Cursor also runs Claude Code's hooks, and drops their arguments.
[ $# = 0 ] && [ -n "$CURSOR_VERSION" ] && [ ! -t 0 ] && set -- hook --guard-home "$guard_home"
mode=$1
[ -s "$boot" ] || refuse "its runtime is missing"
if [ ! -x "$node" ]; then
  find_node || refuse "Node 20.20 or later was not found"
  [ "$node" = "$guard_home/runtime/node" ] || ln -sf "$node" "$guard_home/runtime/node" 2>/dev/null
fi

if [ "$mode" != hook ]; then
  unset NODE_OPTIONS NODE_PATH
  PATH=$callers_path
  HOL_GUARD_LAUNCHER_HOME=$guard_home exec "$node" "$boot" "$@"
fi

# An empty environment drops NODE_OPTIONS and all else that a project could use to run code in the guard.
# The flag only spares Node a look at each folder on the way to the script.
env -i CLAUDE_PROJECT_DIR="$CLAUDE_PROJECT_DIR" HOME="$user_home" "$node" --preserve-symlinks-main "$boot" "$@" --exit-offset ${EXIT_OFFSET}
status=$?
[ "$status" -ge ${EXIT_OFFSET} ] && [ "$status" -le ${EXIT_OFFSET + 2} ] && exit $((status - ${EXIT_OFFSET}))
rm -rf "\${boot%/*}/cache"
refuse "it stopped with status $status"
`;
}

export function windowsLauncher({ node, boot, guardHome }: LauncherFacts): string {
  const escaped = (path: string): string => path.replaceAll('%', '%%');
  const lines = [
    '@echo off',
    'setlocal',
    'for /f "delims==" %%v in (\'set NODE_ 2^>nul\') do set "%%v="',
    `set "node=${escaped(node)}"`,
    'if not exist "%node%" set "node=%ProgramFiles%\\nodejs\\node.exe"',
    `set "HOL_GUARD_LAUNCHER_HOME=${escaped(guardHome)}"`,
    `if not "%~1"=="hook" "%node%" "${escaped(boot)}" %* & exit /b`,
    `"%node%" "${escaped(boot)}" %* --exit-offset ${EXIT_OFFSET}`,
    ...[0, 1, 2].map((code) => `if %errorlevel%==${EXIT_OFFSET + code} exit /b ${code}`),
    'echo hol-guard cannot start. Ask the user to run "hol-guard install" again. 1>&2',
    'exit /b 2',
  ];
  return `${lines.join('\r\n')}\r\n`;
}
