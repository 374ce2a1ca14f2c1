import type { JsonObject } from '../../../model/json.ts';
import type { ToolCall } from '../../../model/tool-call.ts';
import { optionalText } from '../../payload.ts';
import { callFrom, code, edit, inert, read, search, shell, type ToolTable, textEditor, write } from '../../tools.ts';

const TOOLS: ToolTable = {
  bash: shell('command', 'bash'),
  pwsh: shell('command', 'powershell'),
  terminal_send: shell('text'),
  'read read_image lsp': read('file_path'),
  write: write('file_path', 'content'),
  edit: edit('file_path', 'old_string', 'new_string', 'replace_all'),
  str_replace_editor: textEditor,
  grep: search('path', 'include'),
  run_code: code('code', 'javascript'),
  workflow: code('script', 'javascript'),
  cordis_define: (input) => ({
    kind: 'code',
    language: 'javascript',
    code: optionalText(Object(input.code), 'host') ?? '',
  }),
  // What a subagent or a job does is reviewed as calls of its own.
  'subagent subagent_fork ralph list_agents send_message interrupt_agent job_list job_output job_kill cordis_run':
    inert,
  'terminal_open terminal_read terminal_signal terminal_close terminal_list': inert,
  'glob skill todo_write create_goal get_goal update_goal exit_plan_mode ask_user_question': inert,
};

/** Throws, naming the field, if the arguments are not what the tool takes. dsh has not checked them yet. */
export function toolCall(tool: string, input: JsonObject): ToolCall {
  return callFrom(TOOLS, tool, input);
}

/** The tool's arguments, with the texts of `call` in the place of their own. */
export function argumentsFor(tool: string, input: JsonObject, call: ToolCall): JsonObject {
  const isEditor = tool === 'str_replace_editor';
  if (call.kind === 'write') return { ...input, [isEditor ? 'file_text' : 'content']: call.content };
  const replacement = call.kind === 'edit' ? call.replacements[0] : undefined;
  if (!replacement) return input;
  const { before, after } = replacement;
  if (!isEditor) return { ...input, old_string: before, new_string: after };
  return { ...input, new_str: after, ...('old_str' in input ? { old_str: before } : {}) };
}
