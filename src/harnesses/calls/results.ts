import * as z from 'zod/mini';
import { anything, matching } from '../../formats/schemas.ts';

const McpResult = z.object({ content: anything });
const TextPart = z.object({ text: z.string() });

/** The text in a tool's result, whether that is a string, a list of parts or an MCP result. */
export function textOf(result: unknown): string {
  if (typeof result === 'string') return result;
  const parts = [matching(McpResult, result)?.content ?? result].flat();
  return parts.map((part) => matching(TextPart, part)?.text ?? JSON.stringify(part)).join('\n');
}
