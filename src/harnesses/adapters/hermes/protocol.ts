import { forwardedProtocol } from '../../forwarded.ts';
import { callFrom, code, edit, inert, patch, read, search, shell, type ToolTable, typing, write } from '../../tools.ts';

const TOOLS: ToolTable = {
  terminal: shell('command', 'bash'),
  'process process_manage': typing('data'),
  execute_code: code('code', 'python'),
  read_file: read('path'),
  write_file: write('path', 'content'),
  patch: (input) =>
    (input.mode === 'patch' ? patch('patch') : edit('path', 'old_string', 'new_string', 'replace_all'))(input),
  search_files: search('path', 'file_glob', (input) => input.target !== 'files'),
  'todo clarify delegate_task skills_list skill_view session_search': inert,
};

export const hermesProtocol = forwardedProtocol((tool, input) => callFrom(TOOLS, tool, input));
