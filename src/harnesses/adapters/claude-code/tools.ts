import type { JsonObject } from '../../../model/json.ts';
import type { ToolCall } from '../../../model/tool-call.ts';
import { callFrom, code, edit, edits, inert, read, search, shell, type ToolTable, write } from '../../tools.ts';

const TOOLS: ToolTable = {
  Bash: shell('command', 'bash'),
  PowerShell: shell('command', 'powershell'),
  Monitor: (input) =>
    'command' in input ? shell('command', 'bash')(input) : { kind: 'external', tool: 'Monitor', input },
  Read: read('file_path'),
  Write: write('file_path', 'content'),
  Edit: edit('file_path', 'old_string', 'new_string', 'replace_all'),
  MultiEdit: edits('file_path', 'edits', 'old_string', 'new_string', 'replace_all'),
  NotebookEdit: (input) => edit('notebook_path', '', 'new_source')({ new_source: '', ...input }),
  'Grep Glob': search('path', 'glob', (input) => input.output_mode === 'content'),
  Workflow: (input) => ('script' in input ? code('script', 'javascript') : inert)(input),
};

/** Claude Code's other tools only plan and delegate, unless they reach outside or take a command. */
export function toolCall(tool: string, input: JsonObject): ToolCall {
  const call = callFrom(TOOLS, tool, input);
  const actsOutside = (): boolean =>
    tool === 'Monitor' || /^(?:Web|mcp__)|McpResource/.test(tool) || 'command' in input;
  return call.kind !== 'external' || actsOutside() ? call : { kind: 'inert' };
}

/** The tool's input, with the texts of `call` in the place of its own. */
export function inputFor(input: JsonObject, call: ToolCall): object {
  if (call.kind === 'write') return { ...input, content: call.content };
  if (call.kind !== 'edit') return input;
  const edits = call.replacements.map(({ before, after }) => ({ old_string: before, new_string: after }));
  if ('new_source' in input) return { ...input, new_source: edits[0]?.new_string };
  return Array.isArray(input.edits)
    ? { ...input, edits: input.edits.map((edit, at) => ({ ...edit, ...edits[at] })) }
    : { ...input, ...edits[0] };
}
