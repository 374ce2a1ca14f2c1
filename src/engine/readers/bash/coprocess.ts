import { NULL_STREAM, Pipe, type Stream, sourceOf } from '../../interpreter/streams.ts';
import { literal } from '../../interpreter/value.ts';
import type { Outcome } from './outcome.ts';
import type { Shell } from './shell.ts';

/** Runs `coproc`. Its commands are read at once, for what they print, and again for each text that is written to them. */
export function startCoprocess(shell: Shell, name: string | undefined, run: (child: Shell) => void): Outcome {
  const stdout = new Pipe();
  const started = shell.subshell();
  const stdin: Stream = {
    read: () => stdout.read(),
    write: (value) => run(started.subshell({ stdin: sourceOf(value), stdout })),
  };
  shell.analysis.emit({ kind: 'background' }, shell.cause);
  run(started.subshell({ stdin: NULL_STREAM, stdout }));

  const descriptors = [stdout, stdin].map((stream) => {
    const descriptor = shell.freeDescriptor();
    shell.descriptors = new Map(shell.descriptors).set(descriptor, stream);
    return literal(String(descriptor));
  });
  shell.assignAll(name ?? 'COPROC', [descriptors]);
  return shell.stay();
}
