import { isStop } from '../../../model/decision.ts';
import { sha256 } from '../../../system/hash.ts';
import { checkNesting, fieldsOf, folderOf, optionalText, requiredText } from '../../payload.ts';
import { type HookProtocol, jsonReply, noticeLines, SILENCE } from '../../protocol.ts';
import {
  callFrom,
  edit,
  inert,
  patch,
  read,
  search,
  shell,
  type ToolTable,
  textEditor,
  typing,
  write,
} from '../../tools.ts';

const TOOLS: ToolTable = {
  bash: shell('command', 'bash'),
  powershell: shell('command', 'powershell'),
  'write_bash write_powershell': typing('input'),
  create: write('path', 'file_text'),
  edit: edit('path', 'old_str', 'new_str'),
  str_replace_editor: textEditor,
  apply_patch: patch('input'),
  view: read('path'),
  'grep rg': search('paths', 'glob', (input) => input.output_mode === 'content'),
  // `sql` works on the session's own scratch database.
  'glob read_bash stop_bash list_bash read_powershell stop_powershell task skill sql report_intent update_todo ask_user':
    inert,
};

/** Copilot's payloads do not name their event, so each is known by its fields. */
export const copilotProtocol: HookProtocol = {
  read(unchecked) {
    const payload = fieldsOf(unchecked);
    if ('source' in payload && !('toolName' in payload)) return { kind: 'start' };
    if ('prompt' in payload)
      return {
        kind: 'prompt',
        prompt: requiredText(payload, 'prompt'),
        answer: (additionalContext) => ({ additionalContext }),
      };

    const tool = requiredText(payload, 'toolName');
    const session = optionalText(payload, 'sessionId');
    const { toolArgs, toolResult } = payload;
    checkNesting(toolArgs);
    // Nor do they have an id for the call.
    const callId = `${session}-${sha256(JSON.stringify([tool, toolArgs]))}`;
    if (toolResult)
      return {
        kind: 'output',
        source: tool,
        value: toolResult,
        callId,
        answer: (modifiedResult) => ({ modifiedResult }),
      };
    const input =
      tool === 'apply_patch' && typeof toolArgs === 'string'
        ? { input: toolArgs }
        : fieldsOf(toolArgs, "the payload's toolArgs");
    const cwd = folderOf(payload);
    return {
      kind: 'before-tool',
      request: { tool, call: callFrom(TOOLS, tool, input), cwd, session, callId, masksOutput: true },
    };
  },

  reply({ action, message, notices }) {
    // An explicit allow would skip the user's own permission prompt.
    const reply = isStop(action)
      ? jsonReply({ permissionDecision: action, permissionDecisionReason: message })
      : SILENCE;
    return { ...reply, stderr: noticeLines(notices), exitCode: action === 'deny' ? 2 : 0 };
  },
};
