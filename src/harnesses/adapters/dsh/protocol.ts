import { resolve } from 'node:path';
import { fieldsOf, folderOf, optionalText, requiredText, toolInputOf } from '../../payload.ts';
import { type HookProtocol, hookSpecificOutput, jsonReply, noticeLines } from '../../protocol.ts';
import { toolCall } from './tools.ts';

/** Answers the upstream hol-guard-plugin, which starts `hook` for each call and takes silence for a denial. */
export const dshProtocol: HookProtocol = {
  read(unchecked) {
    const payload = fieldsOf(unchecked);
    const event = optionalText(payload, 'hook_event_name') ?? 'PreToolUse';
    if (event !== 'PreToolUse') throw new Error(`the payload names an unknown event, ${event}`);
    const tool = requiredText(payload, 'tool_name');
    const input = toolInputOf(payload);
    const startFolder = folderOf(payload);
    const cwd = resolve(startFolder, optionalText(input, 'workdir') ?? '');
    return {
      kind: 'before-tool',
      request: { tool, call: toolCall(tool, input), cwd, startFolder, masksOutput: false },
    };
  },

  reply({ action, message, notices }) {
    const permissionDecision = action === 'warn' ? 'allow' : action;
    const answer = hookSpecificOutput('PreToolUse', { permissionDecision, permissionDecisionReason: message });
    return { ...jsonReply(answer), stderr: noticeLines(notices) };
  },
};
