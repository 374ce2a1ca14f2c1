import * as z from 'zod/mini';
import { anything, matching } from '../../formats/schemas.ts';
import { isJsonObject } from '../../model/json.ts';

const McpResult = z.object({ content: anything });
const TextPart = z.object({ text: z.string() });

/** The text in a tool's result, whether that is a string, a list of parts or an MCP result. */
export function textOf(result: unknown): string {
  if (typeof result === 'string') return result;
  const parts = [matching(McpResult, result)?.content ?? result].flat();
  return parts.map((part) => matching(TextPart, part)?.text ?? JSON.stringify(part)).join('\n');
}

export function withParagraph(text: string, paragraph: string | undefined): string {
  return paragraph ? `${text}\n\n${paragraph}` : text;
}

/** A tool's result with a paragraph at its end, whether that is a string, has an `output` or has a list of parts. */
export function resultWith(result: unknown, paragraph: string): unknown {
  if (!isJsonObject(result)) return withParagraph(textOf(result ?? ''), paragraph);
  if (typeof result.output === 'string') return { ...result, output: withParagraph(result.output, paragraph) };
  return { ...result, content: [result.content ?? [], { type: 'text', text: paragraph }].flat() };
}
