import { resolve } from 'node:path';
import type { JsonObject } from '../model/json.ts';
import type { ToolCall } from '../model/tool-call.ts';
import { fieldsOf, folderOf, optionalText, requiredText } from './payload.ts';
import { type HookProtocol, jsonReply, noticeLines } from './protocol.ts';

/**
 * The protocol of the small plugins that we install in Hermes, OpenClaw and OpenCode, which only forward. Its names are
 * those of Hermes. `can_ask` and `masks_output` say what the harness can do for this call.
 */
export function forwardedProtocol(
  callOf: (tool: string, input: JsonObject, payload: JsonObject) => ToolCall | undefined,
): HookProtocol {
  return {
    read(unchecked) {
      const payload = fieldsOf(unchecked);
      const session = optionalText(payload, 'session_id');
      const toolCall = optionalText(payload, 'tool_call_id');
      const callId = toolCall && `${session}-${toolCall}`;
      const event = optionalText(payload, 'hook_event_name') ?? 'pre_tool_call';
      if (event === 'start') return { kind: 'start' };
      if (event === 'pre_llm_call')
        return { kind: 'prompt', prompt: String(payload.user_message ?? ''), answer: (context) => ({ context }) };
      const tool = requiredText(payload, 'tool_name');
      if (event === 'transform_tool_result')
        return { kind: 'output', source: tool, value: payload.result, callId, answer: (result) => ({ result }) };
      if (event !== 'pre_tool_call') throw new Error(`the payload names an unknown event, ${event}`);

      const input = fieldsOf(payload.args ?? payload.tool_input, "the tool's input");
      const call = callOf(tool, input, payload);
      if (!call) return { kind: 'other' };
      const startFolder = folderOf(payload);
      const cwd = call.kind === 'shell' ? resolve(startFolder, optionalText(input, 'workdir') ?? '') : startFolder;
      const abilities = { masksOutput: payload.masks_output === true, cannotAsk: payload.can_ask !== true };
      return { kind: 'before-tool', request: { tool, call, cwd, startFolder, session, callId, ...abilities } };
    },

    reply({ action, message, requestId, notices }) {
      const stop = { deny: 'block', ask: 'approve' }[String(action)];
      // Hermes remembers an "always" by this key, which would otherwise be the tool's name.
      const answer = stop ? { action: stop, message, rule_key: requestId } : {};
      return { ...jsonReply(answer), stderr: noticeLines(notices) };
    },
  };
}
