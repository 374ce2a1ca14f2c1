import type { Replacement, ToolCall } from '../../effects/tool-call.ts';
import { type Fields, fieldsOf, optionalText, requiredText } from '../payload.ts';
import { type HookProtocol, SILENCE } from '../protocol.ts';

function replacementOf(edit: Fields): Replacement {
  return {
    before: requiredText(edit, 'old_string'),
    after: requiredText(edit, 'new_string'),
    everywhere: edit.replace_all === true,
  };
}

function toolCall(tool: string, input: Fields): ToolCall {
  switch (tool) {
    case 'Bash':
      return { kind: 'shell', dialect: 'bash', command: requiredText(input, 'command') };
    case 'Monitor':
      return 'command' in input ? toolCall('Bash', input) : { kind: 'external', tool, input };
    case 'PowerShell':
      return { kind: 'shell', dialect: 'powershell', command: requiredText(input, 'command') };
    case 'Read':
      return { kind: 'read', path: requiredText(input, 'file_path') };
    case 'Write':
      return { kind: 'write', path: requiredText(input, 'file_path'), content: requiredText(input, 'content') };
    case 'Edit':
      return { kind: 'edit', path: requiredText(input, 'file_path'), replacements: [replacementOf(input)] };
    case 'MultiEdit':
      return {
        kind: 'edit',
        path: requiredText(input, 'file_path'),
        replacements: [input.edits].flat().map((edit) => replacementOf(Object(edit))),
      };
    case 'NotebookEdit':
      return {
        kind: 'edit',
        path: requiredText(input, 'notebook_path'),
        replacements: [{ before: '', after: String(input.new_source ?? '') }],
      };
    case 'Grep':
    case 'Glob': {
      const glob = typeof input.glob === 'string' ? input.glob : undefined;
      return { kind: 'search', path: String(input.path ?? '.'), glob, showsContent: input.output_mode === 'content' };
    }
    case 'Workflow':
      return typeof input.script === 'string'
        ? { kind: 'code', language: 'javascript', code: input.script }
        : { kind: 'inert' };
    default:
      return /^(?:Web|mcp__)|McpResource/.test(tool) || 'command' in input
        ? { kind: 'external', tool, input }
        : { kind: 'inert' };
  }
}

export const claudeCodeProtocol: HookProtocol = {
  read(unchecked, environment) {
    const payload = fieldsOf(unchecked);
    const event = optionalText(payload, 'hook_event_name') ?? optionalText(payload, 'event') ?? 'PreToolUse';
    const session = optionalText(payload, 'session_id');
    const toolUse = optionalText(payload, 'tool_use_id');
    const callId = toolUse && `${session}-${toolUse}`;
    if (event.startsWith('PostToolUse') && callId) return { kind: 'after-tool', callId };
    if (event !== 'PreToolUse') {
      // An event that we do not know, yet that carries a tool call, may be a new name for the one that we gate.
      if (payload.tool_name === undefined || event.startsWith('Permission') || event.startsWith('Post'))
        return { kind: 'other' };
      throw new Error(`the payload names an unknown event, ${event}`);
    }

    const tool = requiredText(payload, 'tool_name');
    const call = toolCall(tool, fieldsOf(payload.tool_input, "the payload's tool_input"));
    const cwd = optionalText(payload, 'cwd') ?? process.cwd();
    const startFolder = environment.CLAUDE_PROJECT_DIR || undefined;
    return { kind: 'before-tool', request: { tool, call, cwd, startFolder, session, callId, masksOutput: false } };
  },

  reply({ action, message = '', notices }) {
    const systemMessage = notices.length > 0 ? `hol-guard: ${notices.join(' ')}` : undefined;
    // An explicit allow would skip the user's own permission prompt.
    if (action === 'allow' || action === 'warn') {
      return systemMessage ? { ...SILENCE, stdout: `${JSON.stringify({ systemMessage })}\n` } : SILENCE;
    }
    const hookSpecificOutput = {
      hookEventName: 'PreToolUse',
      permissionDecision: action,
      permissionDecisionReason: message,
    };
    const stdout = `${JSON.stringify({ hookSpecificOutput, systemMessage })}\n`;
    // Exit 2 blocks the call even if the JSON is cut short.
    return action === 'deny' ? { stdout, stderr: `${message}\n`, exitCode: 2 } : { ...SILENCE, stdout };
  },
};
