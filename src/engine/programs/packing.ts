import type { Invocation } from '../interpreter/invocation.ts';
import { concat, derivedFrom, literal, texts, type Value } from '../interpreter/value.ts';
import { UNNAMED_FILE } from '../interpreter/written-paths.ts';
import { childOf } from '../paths/resolve.ts';

/** Unpacking writes files whose names only the archive knows, unless members are named. */
export function unpackInto(
  invocation: Invocation,
  folder: Value | undefined,
  archive: Value,
  members: readonly Value[],
): void {
  // An archive that is unpacked at the root is taken to install into the system.
  const isRoot = folder ? folder.text === '/' : invocation.context.folders.includes('/');
  const unnamed = isRoot ? childOf('usr', UNNAMED_FILE) : UNNAMED_FILE;
  for (const name of members.length > 0 ? texts(members) : [unnamed]) {
    invocation.write(literal(childOf(folder?.text ?? '.', name)), derivedFrom(archive), 'edit');
  }
}

export function pack(invocation: Invocation, files: readonly Value[], { recursive }: { recursive: boolean }): Value {
  return derivedFrom(concat(files.map((file) => invocation.read(file, recursive))));
}

/** The content of an archive's members, each of which is as secret as a file of its name. */
export function membersOf(invocation: Invocation, archive: Value, members: readonly Value[]): Value {
  return derivedFrom(archive, pack(invocation, members, { recursive: false }));
}
