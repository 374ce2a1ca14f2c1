import { shellQuoted } from '../formats/shell-words.ts';
import type { JsonObject } from '../model/json.ts';
import type { Artifact } from '../model/records.ts';

/** The program and arguments that a harness is to run as its hook. */
export interface HookCommand {
  readonly command: string;
  readonly args: readonly string[];
  readonly guardHome: string;
}

/** The guard gives up on git and on copying well before this. Several harnesses run the tool when a hook times out. */
export const HOOK_TIMEOUT_SECONDS = 30;

/** The hook as one simple command, for harnesses that hand it to a shell: PowerShell on Windows. */
export function shellLine({ command, args }: HookCommand): string {
  const forPowerShell = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "''")}'`);
  return [command, ...args].map(process.platform === 'win32' ? forPowerShell : shellQuoted).join(' ');
}

export type Details = Pick<Artifact, 'command' | 'args' | 'url' | 'transport' | 'publisher'>;

export function launchDetails(entry: JsonObject): Details {
  const [command, ...rest] = [entry.command ?? entry.exec ?? entry.bash].flat();
  const args = [...rest, ...(Array.isArray(entry.args) ? entry.args : [])].map(String);
  const url = entry.url ?? entry.serverUrl ?? entry.httpUrl;
  return {
    command: typeof command === 'string' ? command : undefined,
    args: args.length > 0 ? args : undefined,
    url: typeof url === 'string' ? url : undefined,
  };
}

/** True for a harness's entry that starts this guard's launcher. */
export function isGuardHandler(entry: JsonObject): boolean {
  const { command, args = [] } = launchDetails(entry);
  return /[\\/]bin[\\/]hol-guard(?:\.cmd)?'? hook --harness /.test([command, ...args].join(' '));
}
