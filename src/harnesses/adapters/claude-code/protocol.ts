import type { Environment } from '../../../model/caller.ts';
import type { JsonObject } from '../../../model/json.ts';
import { fieldsOf, folderOf, optionalText, requiredText, toolInputOf } from '../../payload.ts';
import {
  type HookEvent,
  type HookProtocol,
  hookSpecificOutput,
  jsonReply,
  passWith,
  promptEvent,
  systemMessageOf,
} from '../../protocol.ts';
import { inputFor, toolCall } from './tools.ts';

function toolEvent(event: string, payload: JsonObject, environment: Environment): HookEvent {
  const tool = requiredText(payload, 'tool_name');
  const session = optionalText(payload, 'session_id');
  const toolUse = optionalText(payload, 'tool_use_id');
  const callId = toolUse && `${session}-${toolUse}`;
  if (event === 'PostToolUse' || event === 'PostToolUseFailure') {
    const answer = (updatedToolOutput: unknown): object => hookSpecificOutput(event, { updatedToolOutput });
    return { kind: 'output', source: tool, value: payload.tool_response, callId, answer };
  }

  const input = toolInputOf(payload);
  const call = toolCall(tool, input);
  const cwd = folderOf(payload);
  if (event === 'RestoreMasks')
    return { kind: 'restore', call, cwd, answer: (restored) => ({ input: inputFor(input, restored) }) };
  const request = {
    tool,
    call,
    cwd,
    startFolder: environment.CLAUDE_PROJECT_DIR || undefined,
    session,
    callId,
    masksOutput: true,
    // Claude Code answers an ask with a denial in these modes.
    isUnattended: payload.permission_mode === 'dontAsk' || environment.CLAUDE_CODE_ENTRYPOINT === 'sdk-cli',
  };
  return { kind: 'before-tool', request, inputFor: (rewritten) => inputFor(input, rewritten) };
}

export const claudeCodeProtocol: HookProtocol = {
  read(unchecked, { env: environment }) {
    const payload = fieldsOf(unchecked);
    const event = optionalText(payload, 'hook_event_name') ?? optionalText(payload, 'event') ?? 'PreToolUse';
    // `RestoreMasks` and `MaskRow` come from our plugin module.
    switch (event) {
      case 'PreToolUse':
      case 'PostToolUse':
      case 'PostToolUseFailure':
      case 'RestoreMasks':
        return toolEvent(event, payload, environment);
      case 'MaskRow':
        return {
          kind: 'output',
          source: requiredText(payload, 'door'),
          value: payload.content,
          answer: (content) => ({ content }),
        };
      case 'MessageDisplay':
        return {
          kind: 'output',
          source: 'model',
          value: payload.delta,
          answer: (displayContent) => hookSpecificOutput(event, { displayContent }),
        };
      case 'UserPromptSubmit':
        return promptEvent(event, payload);
      case 'SessionStart':
        return { kind: 'start' };
      default:
        // An event that we do not know, yet that carries a tool call, may be a new name for the one that we gate.
        if (payload.tool_name === undefined || event.startsWith('Permission')) return { kind: 'other' };
        throw new Error(`the payload names an unknown event, ${event}`);
    }
  },

  reply({ action, message = '', notices }, updatedInput) {
    const systemMessage = systemMessageOf(notices);
    const decision = { permissionDecision: action, permissionDecisionReason: message };
    if (action === 'deny') {
      // Exit 2 blocks the call even if the JSON is cut short.
      return {
        ...jsonReply({ ...hookSpecificOutput('PreToolUse', decision), systemMessage }),
        stderr: `${message}\n`,
        exitCode: 2,
      };
    }
    if (action === 'ask')
      return jsonReply({ ...hookSpecificOutput('PreToolUse', { ...decision, updatedInput }), systemMessage });
    // An explicit allow would skip the user's own permission prompt.
    if (updatedInput) return jsonReply({ ...hookSpecificOutput('PreToolUse', { updatedInput }), systemMessage });
    return passWith(systemMessage);
  },
};
