import { forwardedProtocol } from '../../forwarded.ts';
import { callFrom, code, edit, inert, patch, read, search, shell, type ToolTable, write } from '../../tools.ts';

const TOOLS: ToolTable = {
  bash: shell('command', 'bash'),
  read: read('filePath'),
  write: write('filePath', 'content'),
  edit: edit('filePath', 'oldString', 'newString', 'replaceAll'),
  apply_patch: patch('patchText'),
  grep: search('path', 'include'),
  execute: code('code', 'javascript'),
  'glob list task skill todowrite todoread question invalid': inert,
};

export const opencodeProtocol = forwardedProtocol((tool, input) => callFrom(TOOLS, tool, input));
