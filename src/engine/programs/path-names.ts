import { onlyFolder } from '../interpreter/folders.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { literal, unknown, type Value, withText } from '../interpreter/value.ts';
import { baseName, isKnown, parentOf } from '../paths/resolve.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';

/** Prints a path worked out from the first operand. */
function printsPath(derive: (invocation: Invocation, path: Value) => string | undefined): Handler {
  return (invocation, _options, [path]) => {
    const text = path && derive(invocation, path);
    if (path && text !== undefined) invocation.print(withText(path, `${text}\n`));
  };
}

function absolutePath(invocation: Invocation, path: Value): string | undefined {
  return invocation.context.folders.length === 1 ? invocation.targets(path)[0]?.path : undefined;
}

function folderPart(path: string): string | undefined {
  if (path.includes('/')) return parentOf(path);
  return isKnown(path) ? '.' : undefined;
}

/** Programs that print a path. */
export const PATH_NAME_PROGRAMS: ProgramTable = {
  pwd: (invocation) => {
    const folder = onlyFolder(invocation.context.folders);
    invocation.print(folder === undefined ? unknown() : literal(`${folder}\n`));
  },
  'realpath readlink cygpath': program({}, printsPath(absolutePath)),
  dirname: program(
    {},
    printsPath((_invocation, { text }) => folderPart(text)),
  ),
  basename: program(
    {},
    printsPath((_invocation, { text }) => baseName(text.replace(/\/$/, ''))),
  ),
};
