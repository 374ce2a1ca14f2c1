import { hasWildcard, matchesWildcard } from '../../paths/glob.ts';
import { isVital } from '../../paths/landmarks.ts';
import { isProtected, placeOf } from '../../paths/places.ts';
import { baseName, isKnown } from '../../paths/resolve.ts';
import { lazy, words } from '../../text/lists.ts';
import type { Analysis, Context } from '../analysis.ts';
import { Invocation, type Program } from '../invocation.ts';
import { runFile, vetText } from '../running.ts';
import { derivedFrom, unknown, type Value, withoutOrigins } from '../value.ts';
import { AGENT_PROGRAMS } from './agents.ts';
import { ARCHIVE_PROGRAMS } from './archives.ts';
import { BATCH_PROGRAMS } from './batches.ts';
import { CLOUD_PROGRAMS } from './clouds.ts';
import { CONTAINER_PROGRAMS } from './containers.ts';
import { DATABASE_PROGRAMS } from './databases.ts';
import { DISK_PROGRAMS } from './disks.ts';
import { EDITOR_PROGRAMS } from './editors.ts';
import { ENCODING_PROGRAMS } from './encodings.ts';
import { FILE_PROGRAMS } from './files.ts';
import { SEARCH_PROGRAMS } from './find.ts';
import { FORGE_PROGRAMS } from './forges.ts';
import { GIT_PROGRAMS } from './git/index.ts';
import { HTTP_PROGRAMS } from './http.ts';
import { frontDoorOf, INTERPRETER_PROGRAMS } from './interpreters.ts';
import { PACKAGE_PROGRAMS } from './packages.ts';
import { REMOTE_PROGRAMS } from './remote.ts';
import { SERVICE_PROGRAMS } from './services.ts';
import { SYSTEM_PROGRAMS } from './system.ts';
import { TEXT_PROGRAMS } from './text.ts';
import { WRAPPER_PROGRAMS } from './wrappers.ts';

export const PROGRAM_TABLES = [
  AGENT_PROGRAMS,
  ARCHIVE_PROGRAMS,
  BATCH_PROGRAMS,
  CLOUD_PROGRAMS,
  CONTAINER_PROGRAMS,
  DATABASE_PROGRAMS,
  DISK_PROGRAMS,
  EDITOR_PROGRAMS,
  ENCODING_PROGRAMS,
  FILE_PROGRAMS,
  FORGE_PROGRAMS,
  GIT_PROGRAMS,
  HTTP_PROGRAMS,
  INTERPRETER_PROGRAMS,
  PACKAGE_PROGRAMS,
  REMOTE_PROGRAMS,
  SEARCH_PROGRAMS,
  SERVICE_PROGRAMS,
  SYSTEM_PROGRAMS,
  TEXT_PROGRAMS,
  WRAPPER_PROGRAMS,
];

const programs = lazy(() => {
  const byName = new Map<string, Program>();
  for (const table of PROGRAM_TABLES) {
    for (const names in table) {
      for (const name of words(names)) byName.set(name, table[names] as Program);
    }
  }
  return byName;
});

/** What a name written as a pattern (`/bin/r?`) is tried against. */
const LIKELY_PATTERN_MATCHES = ['rm', 'dd', 'cat', 'sh', 'bash', 'git', 'curl', 'chmod', 'shred', 'find', 'mkfs'];

/** Reports what one program does, whichever shell started it. */
export function runProgram(analysis: Analysis, outer: Context, [word, ...args]: readonly Value[]): void {
  if (!word) return;
  analysis.step(outer.depth);
  analysis.spend(args.length * 8);
  const name = programName(word);
  const step = { program: name, args, parent: outer.cause.step };
  const call = new Invocation(analysis, { ...outer, cause: { ...outer.cause, step } }, name, args);
  call.emit({ kind: 'run' });

  const isPath = /[\\/]/.test(word.text);
  const known = programs().get(name) ?? (isPath ? linkedProgram(call, word) : undefined);
  if (word.origins.length > 0) vetText(call, word);
  if (isPath || outer.dialect === 'cmd') runFile(call, word);
  if (known) known(call);
  else if (!isKnown(name)) runUnknownProgram(call);
  // A program that we do not know may well print what it is fed.
  if (!call.hasPrinted) call.print(known ? unknown() : derivedFrom(withoutOrigins(call.stdin, 'token', 'listing')));
}

/** The table's name for a program: no folder, extension or version, in lower case. */
function programName(word: Value): string {
  const file = baseName(word.text.slice(-255).replaceAll('\\', '/')).toLowerCase();
  if (word.glob && hasWildcard(file)) return LIKELY_PATTERN_MATCHES.find((name) => matchesWildcard(file, name)) ?? file;
  const name = file.replace(/\.(?:exe|com|cmd|bat)$|(?<=^kafka-.*)\.sh$/, '');
  const family = /^(?:(python|pypy|pip|ruby|perl|php|lua|node)[\d.]+|(mkfs)\..+|(newfs)_.+)$/.exec(name);
  return family?.slice(1).find(Boolean) ?? frontDoorOf(word.text) ?? name;
}

function linkedProgram(call: Invocation, word: Value): Program | undefined {
  const [target] = call.targets(word);
  return target && programs().get(baseName(target.path));
}

/** With the name unknown, the arguments are all there is to go by. */
function runUnknownProgram(call: Invocation): void {
  const isRecursiveDelete = call.args.some(({ text }) =>
    /^-(?:[rR]f|f[rR])v?$|^--no-preserve-root$|^-delete$/.test(text),
  );
  const paths = call.args.filter(({ text }) => /^[/.]/.test(text)).flatMap((word) => call.targets(word));
  const namesProtectedPlace = paths.some(
    (path) => isProtected(placeOf(path, call.machine)) || isVital(path, call.machine),
  );
  call.act(isRecursiveDelete || namesProtectedPlace ? 'run-suspect' : 'run-unknown');
}
