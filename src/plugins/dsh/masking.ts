import type { Guard } from '../../app/guard.ts';
import { maskOutput, OutputStream } from '../../app/mask-output.ts';
import type { Acceptance, Chunk, Execution, ToolResult } from './api.ts';

const OUTPUT = { harness: 'dsh', masksEverything: true } as const;

/** Masks a tool's result, given what the listeners after ours decided about it. */
export function maskResult(
  guard: Guard,
  { name, agent }: Execution,
  result: ToolResult,
  decided: Acceptance,
): Acceptance {
  const { id: session, cwd } = agent?.session.header ?? {};
  const mask = (value: unknown): unknown => maskOutput(guard, { ...OUTPUT, source: name, value, session, cwd });
  const { kind, value = result.value, content, feedback, ...rest } = decided;
  if (kind === 'block') return { ...decided, feedback: mask(feedback) };

  // dsh builds the text, and the details that it stores, from the value. Replacing the text alone would leave those.
  const maskedValue = result.isError ? value : mask(value);
  if (maskedValue !== value) return { ...rest, kind, value: maskedValue };
  if ('value' in decided) return decided;

  const shown = content ?? result.content;
  const masked = mask(shown);
  if (masked === shown) return decided;
  // Only a block replaces a failure's own message too.
  return result.isError ? { ...rest, kind: 'block', feedback: masked } : { ...rest, kind, content: masked };
}

/** Masks the model's text and reasoning. Every other chunk passes as it is, in its place. */
export async function* maskStream(guard: Guard, chunks: AsyncIterable<Chunk>): AsyncIterable<Chunk> {
  const open = new Map<number | undefined, { readonly type: string; readonly stream: OutputStream }>();
  function* close(...indexes: (number | undefined)[]): Iterable<Chunk> {
    for (const index of indexes) {
      const block = open.get(index);
      open.delete(index);
      const text = block?.stream.end();
      if (block && text) yield { type: block.type, index, text };
    }
  }

  for await (const chunk of chunks) {
    const { type, index, text, block } = chunk;
    if ((type === 'text-delta' || type === 'reasoning-delta') && text !== undefined) {
      const stream = open.get(index)?.stream ?? new OutputStream(guard);
      open.set(index, { type, stream });
      const released = stream.write(text);
      if (released !== '') yield { ...chunk, text: released };
    } else if (type === 'block-end' && block?.text !== undefined) {
      yield* close(index);
      // This chunk repeats the whole text, and dsh prefers it to the deltas.
      const masked = maskOutput(guard, { ...OUTPUT, source: 'model', value: block.text });
      yield masked === block.text ? chunk : { ...chunk, block: { ...block, text: String(masked) } };
    } else {
      if (type === 'finish') yield* close(...open.keys());
      yield chunk;
    }
  }
  yield* close(...open.keys());
}
