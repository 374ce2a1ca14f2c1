import { shellQuoted } from '../../../formats/shell-words.ts';
import { forwardedProtocol } from '../../forwarded.ts';
import { callFrom, code, edits, inert, patch, read, shell, type ToolTable, typing, write } from '../../tools.ts';

const TOOLS: ToolTable = {
  'exec bash': shell('command'),
  'process terminal': typing('data', 'text', 'literal'),
  read: read('path'),
  write: write('path', 'content'),
  edit: edits('path', 'edits', 'oldText', 'newText'),
  apply_patch: patch('input'),
  // This tool can disable the guard, as the command of the same name can.
  plugins: ({ action, pluginId, packageName }) => {
    const words = [action, pluginId ?? packageName ?? ''].map((word) => shellQuoted(String(word)));
    return { kind: 'shell', dialect: 'bash', command: `openclaw plugins ${words.join(' ')}` };
  },
  'ls sessions_spawn sessions_list sessions_history tool_search tool_describe memory_search memory_get': inert,
};

export const openclawProtocol = forwardedProtocol((tool, input, payload) => {
  // The tool that this wraps is put to the guard next, under its own name.
  if (tool === 'tool_call') return undefined;
  if (payload.tool_kind === 'code_mode_exec') return code('command', 'javascript')(input);
  // OpenClaw opens `@name` as `name`.
  const path = typeof input.path === 'string' ? { path: input.path.replace(/^@/, '') } : {};
  return callFrom(TOOLS, tool, { ...input, ...path });
});
