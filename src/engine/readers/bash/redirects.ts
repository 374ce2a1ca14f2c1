import type { HereDoc, Redirect, Redirection } from 'unbash';
import { fileStream } from '../../interpreter/file-stream.ts';
import type { Stream } from '../../interpreter/streams.ts';
import { NULL_STREAM, sourceOf } from '../../interpreter/streams.ts';
import { asLine, concat, literal, withOrigin, withText } from '../../interpreter/value.ts';
import type { Expander } from './expand.ts';
import type { Outcome } from './outcome.ts';
import type { Shell } from './shell.ts';
import { DESCRIPTOR } from './shell.ts';

/** Bash picks a number from this one up for `{name}>file`; scripts use only a few, so all share it. */
const NAMED_DESCRIPTOR = 10;
/** Higher numbers share this one, which keeps the table small. */
const MAX_DESCRIPTOR = 255;
/** What follows `>&` or `<&` to copy (`2`), move (`2-`) or close (`-`) a descriptor. */
const COPIED_DESCRIPTOR = /^(\d+)?-?$/;
const DESCRIPTOR_PATH = /^\/dev\/fd\/(\d)$/;

/** Runs a command with its redirections in place. */
export function withRedirects(
  shell: Shell,
  redirects: readonly Redirection[],
  expander: Expander,
  run: () => Outcome,
): Outcome {
  const outer = shell.descriptors;
  redirect(shell, redirects, expander);
  const outcome = run();
  if (redirects.length > 0) shell.descriptors = outer;
  for (const consume of shell.consumers.splice(0)) consume();
  return outcome;
}

/** Applies redirections to the shell itself, as `exec` does. */
export function redirect(shell: Shell, redirects: readonly Redirection[], expander: Expander): void {
  for (const node of redirects) {
    shell.analysis.step(shell.depth);
    const stream = open(shell, node, expander);
    const descriptors = new Map(shell.descriptors);
    for (const descriptor of descriptorsOf(node)) descriptors.set(descriptor, stream);
    shell.descriptors = descriptors;
  }
}

function descriptorsOf({ descriptor, operator, ...node }: Redirection): number[] {
  if (descriptor?.type === 'FileDescriptor') return [Math.min(descriptor.value, MAX_DESCRIPTOR)];
  if (descriptor) return [NAMED_DESCRIPTOR];
  if (operator.startsWith('<')) return [DESCRIPTOR.stdin];
  // `>&2` copies a descriptor, while `>&file` is `&>file`.
  const isCopy = operator === '>&' && 'target' in node && /^(?:\d+|-)$/.test(node.target?.text ?? '');
  return operator.includes('&') && !isCopy ? [DESCRIPTOR.stdout, DESCRIPTOR.stderr] : [DESCRIPTOR.stdout];
}

function open(shell: Shell, node: Redirection, expander: Expander): Stream {
  if (node.type === 'HereDoc') return openDocument(shell, node, expander);
  const { target } = node;
  if (!target) return NULL_STREAM;
  if (node.type === 'HereString') return sourceOf(asLine(expander.text(target)));
  return openPath(shell, node, expander);
}

function openPath(shell: Shell, { operator, target }: Redirect, expander: Expander): Stream {
  const paths = expander.rounds(() => (target ? expander.fields(target) : [])).flat();
  const first = paths[0]?.text ?? '';
  const copied = operator.endsWith('&') ? COPIED_DESCRIPTOR.exec(first) : DESCRIPTOR_PATH.exec(first);
  if (copied) return copied[1] === undefined ? NULL_STREAM : shell.stream(Number(copied[1]));

  const invocation = shell.invocation();
  if (operator === '<') return sourceOf(concat(paths.map((path) => invocation.read(path))));
  return fileStream(invocation, paths, operator.endsWith('>>') || operator === '<>' ? 'append' : 'replace');
}

function openDocument(shell: Shell, { body, delimiter, operator }: HereDoc, expander: Expander): Stream {
  const plain = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])/g, '$1');
  const value = body.parts ? expander.document(body.parts) : shell.restoreOrigins(literal(plain));
  const text = operator === '<<-' ? value.text.replace(/^\t+/gm, '') : value.text;
  return sourceOf(withOrigin(withText(value, text), { kind: 'document', name: body.text }));
}
