import type { ToolCall } from '../../effects/tool-call.ts';
import { type Fields, optionalText, requiredText } from '../payload.ts';

/** Tools that neither run, read, write nor fetch. What a subagent or a job does is reviewed as calls of its own. */
const INERT =
  /^(?:job_|todo_|terminal_(?:open|read|signal|close|list)$|subagent|cordis_(?!define)|(?:skill|ralph|exit_plan_mode|list_agents|send_message|interrupt_agent|ask_user_question)$|\w+_goal$)/;

function editorCall(input: Fields): ToolCall {
  const path = requiredText(input, 'path');
  switch (requiredText(input, 'command')) {
    case 'view':
      return { kind: 'read', path };
    case 'create':
      return { kind: 'write', path, content: requiredText(input, 'file_text') };
    default: {
      const replacement = { before: optionalText(input, 'old_str') ?? '', after: optionalText(input, 'new_str') ?? '' };
      return { kind: 'edit', path, replacements: [replacement] };
    }
  }
}

/** Throws, naming the field, if the arguments are not what the tool takes. dsh has not checked them yet. */
export function toolCall(tool: string, input: Fields): ToolCall {
  switch (tool) {
    case 'bash':
    case 'pwsh':
      return {
        kind: 'shell',
        dialect: tool === 'bash' ? 'bash' : 'powershell',
        command: requiredText(input, 'command'),
      };
    case 'terminal_send':
      return {
        kind: 'shell',
        dialect: process.platform === 'win32' ? 'powershell' : 'bash',
        command: requiredText(input, 'text'),
      };
    case 'read':
    case 'read_image':
    case 'lsp':
      return { kind: 'read', path: requiredText(input, 'file_path') };
    case 'write':
      return { kind: 'write', path: requiredText(input, 'file_path'), content: requiredText(input, 'content') };
    case 'edit': {
      const [before, after] = [requiredText(input, 'old_string'), requiredText(input, 'new_string')];
      const replacements = [{ before, after, everywhere: input.replace_all === true }];
      return { kind: 'edit', path: requiredText(input, 'file_path'), replacements };
    }
    case 'str_replace_editor':
      return editorCall(input);
    case 'glob':
    case 'grep':
      return {
        kind: 'search',
        path: optionalText(input, 'path') ?? '.',
        glob: optionalText(input, 'include'),
        showsContent: tool === 'grep',
      };
    case 'run_code':
    case 'workflow':
      return {
        kind: 'code',
        language: 'javascript',
        code: requiredText(input, tool === 'workflow' ? 'script' : 'code'),
      };
    case 'cordis_define':
      return { kind: 'code', language: 'javascript', code: optionalText(Object(input.code), 'host') ?? '' };
    default:
      return INERT.test(tool) ? { kind: 'inert' } : { kind: 'external', tool, input };
  }
}

/** The tool's arguments, with the texts of `call` in the place of their own. */
export function argumentsFor(tool: string, input: Fields, call: ToolCall): Fields {
  const isEditor = tool === 'str_replace_editor';
  if (call.kind === 'write') return { ...input, [isEditor ? 'file_text' : 'content']: call.content };
  const replacement = call.kind === 'edit' ? call.replacements[0] : undefined;
  if (!replacement) return input;
  const { before, after } = replacement;
  if (!isEditor) return { ...input, old_string: before, new_string: after };
  return { ...input, new_str: after, ...('old_str' in input ? { old_str: before } : {}) };
}
