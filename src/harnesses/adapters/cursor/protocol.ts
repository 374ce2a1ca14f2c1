import type { JsonObject } from '../../../model/json.ts';
import { sha256 } from '../../../system/hash.ts';
import { fieldsOf, optionalText, parsePayload, requiredText, toolInputOf } from '../../payload.ts';
import { type HookEvent, type HookProtocol, jsonReply, noticeLines } from '../../protocol.ts';
import { callFrom, inert, read, search, shell, type ToolTable, write } from '../../tools.ts';

const TOOLS: ToolTable = {
  Shell: shell('command'),
  Write: write('file_path', 'content'),
  Read: read('file_path'),
  Delete: (input) => ({ kind: 'external', tool: 'delete', input: { path: requiredText(input, 'file_path') } }),
  Grep: search('file_path', 'glob', (input) => (input.output_mode ?? 'content') === 'content'),
  'List Glob ReadLints ListMcpResources Task TodoWrite WriteShellStdin': inert,
};

function beforeTool(payload: JsonObject, tool: string, input: JsonObject): Extract<HookEvent, { kind: 'before-tool' }> {
  const [root] = [payload.workspace_roots].flat();
  const startFolder = typeof root === 'string' ? root : undefined;
  const cwd =
    optionalText(input, 'cwd') ||
    optionalText(input, 'working_directory') ||
    optionalText(payload, 'cwd') ||
    startFolder ||
    process.cwd();
  const read = callFrom(TOOLS, tool, input);
  // What the model types into a running program is not shown to hooks.
  const call = read.kind === 'shell' ? { ...read, hidesLaterInput: true } : read;
  const session = optionalText(payload, 'conversation_id');
  return {
    kind: 'before-tool',
    request: { tool, call, cwd, startFolder, session, masksOutput: false, cannotAsk: true },
  };
}

export const cursorProtocol: HookProtocol = {
  read(unchecked) {
    const payload = fieldsOf(unchecked);
    // Another hook can change a command between these two events, so only the very same one passes the second unreviewed.
    const identityOf = (command: unknown): string =>
      `${payload.conversation_id}-${payload.tool_use_id}-${sha256(String(command))}`;
    switch (optionalText(payload, 'hook_event_name') ?? 'preToolUse') {
      case 'preToolUse': {
        const [tool, input] = [requiredText(payload, 'tool_name'), toolInputOf(payload)];
        return {
          ...beforeTool(payload, tool, input),
          repeatedAs: tool === 'Shell' ? identityOf(input.command) : undefined,
        };
      }
      case 'beforeShellExecution':
        return { ...beforeTool(payload, 'Shell', payload), repeats: identityOf(payload.command) };
      case 'postToolUse': {
        const tool = requiredText(payload, 'tool_name');
        // No other output can be replaced.
        if (!tool.startsWith('MCP:')) return { kind: 'other' };
        const value = parsePayload(requiredText(payload, 'tool_output'));
        return { kind: 'output', source: tool, value, answer: (masked) => ({ updated_mcp_tool_output: masked }) };
      }
      case 'beforeSubmitPrompt':
        return {
          kind: 'prompt',
          prompt: optionalText(payload, 'prompt') ?? '',
          answer: (guidance) => ({ continue: true, additional_context: guidance }),
        };
      case 'sessionStart':
        return { kind: 'start' };
      default:
        return { kind: 'other' };
    }
  },

  // Under `failClosed`, silence would block the call.
  reply({ action, message, notices }) {
    const answer = action === 'deny' ? { permission: 'deny', user_message: message, agent_message: message } : {};
    return { ...jsonReply(answer), stderr: noticeLines(notices) };
  },
};
