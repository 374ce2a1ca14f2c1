import type { Target } from '../paths/target.ts';
import type { Stream } from './analysis.ts';
import type { Write } from './effect.ts';
import type { Invocation } from './invocation.ts';
import { openFile } from './special-files.ts';
import { concat, EMPTY, type Value } from './value.ts';

/** Opens files for a redirect. Opening is already a write; the content is filled in as commands print. */
export function fileStream(invocation: Invocation, paths: readonly Value[], mode: 'replace' | 'append'): Stream {
  const targets = paths.flatMap((path) => invocation.targets(path));
  const streams = targets.map((target) => openFile(target, invocation) ?? openForWriting(invocation, target, mode));
  if (streams.length === 1) return streams[0] as Stream;
  return {
    read: () => concat(streams.map((stream) => stream.read())),
    write: (value, cause) => {
      for (const stream of streams) stream.write(value, cause);
    },
  };
}

function openForWriting({ analysis, context }: Invocation, target: Target, mode: 'replace' | 'append'): Stream {
  const effect = analysis.emit<Write>({ kind: 'write', target, mode, content: EMPTY }, context.cause);
  analysis.files.noteWrite(target.path, EMPTY, mode === 'append');
  return {
    read: () => analysis.files.content(target),
    write: (value) => {
      effect.content = concat([effect.content, value]);
      analysis.files.noteWrite(target.path, value, true);
    },
  };
}
