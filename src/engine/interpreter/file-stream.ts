import type { Target } from '../paths/target.ts';
import type { Write } from './effect.ts';
import type { Invocation } from './invocation.ts';
import { openSpecialFile } from './special-files.ts';
import type { Stream } from './streams.ts';
import { concat, EMPTY, type Value } from './value.ts';

/** Opens files for a redirect. Opening is already a write; the content is filled in as commands print. */
export function fileStream(invocation: Invocation, paths: readonly Value[], mode: 'replace' | 'append'): Stream {
  const targets = paths.flatMap((path) => invocation.targets(path));
  const streams = targets.map(
    (target) =>
      openSpecialFile(target, invocation.analysis, invocation.context) ?? openForWriting(invocation, target, mode),
  );
  const [first] = streams;
  if (first && streams.length === 1) return first;
  return {
    read: () => concat(streams.map((stream) => stream.read())),
    write: (value, cause) => {
      for (const stream of streams) stream.write(value, cause);
    },
  };
}

function openForWriting({ analysis, context }: Invocation, target: Target, mode: 'replace' | 'append'): Stream {
  const effect = analysis.emit<Write>({ kind: 'write', target, mode, content: EMPTY }, context.cause);
  if (mode === 'append') analysis.files.noteAppend(target.path, EMPTY);
  else analysis.files.noteWrite(target.path, EMPTY);
  return {
    read: () => analysis.files.content(target),
    write: (value) => {
      effect.content = concat([effect.content, value]);
      analysis.files.noteAppend(target.path, value);
    },
  };
}
