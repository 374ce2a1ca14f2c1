import * as z from 'zod/mini';
import type { Replacement, ToolCall } from '../../effects/tool-call.ts';
import { checked } from '../payload.ts';
import { type HookProtocol, SILENCE } from '../protocol.ts';

const payloadSchema = z.object({
  hook_event_name: z.optional(z.string()),
  event: z.optional(z.string()),
  tool_name: z.optional(z.string()),
  tool_input: z.optional(z.record(z.string(), z.unknown())),
  tool_use_id: z.optional(z.string()),
  session_id: z.optional(z.string()),
  cwd: z.optional(z.string()),
});

type Input = Readonly<Record<string, unknown>>;

function text(input: Input, key: string): string {
  const value = input[key];
  if (typeof value !== 'string') throw new Error(`the payload's tool_input.${key} is missing or is not text`);
  return value;
}

function replacementOf(edit: Input): Replacement {
  return { before: text(edit, 'old_string'), after: text(edit, 'new_string'), everywhere: edit.replace_all === true };
}

function toolCall(tool: string, input: Input): ToolCall {
  switch (tool) {
    case 'Bash':
      return { kind: 'shell', dialect: 'bash', command: text(input, 'command') };
    case 'Monitor':
      return 'command' in input ? toolCall('Bash', input) : { kind: 'external', tool, input };
    case 'PowerShell':
      return { kind: 'shell', dialect: 'powershell', command: text(input, 'command') };
    case 'Read':
      return { kind: 'read', path: text(input, 'file_path') };
    case 'Write':
      return { kind: 'write', path: text(input, 'file_path'), content: text(input, 'content') };
    case 'Edit':
      return { kind: 'edit', path: text(input, 'file_path'), replacements: [replacementOf(input)] };
    case 'MultiEdit':
      return {
        kind: 'edit',
        path: text(input, 'file_path'),
        replacements: [input.edits].flat().map((edit) => replacementOf(Object(edit))),
      };
    case 'NotebookEdit':
      return {
        kind: 'edit',
        path: text(input, 'notebook_path'),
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
    const payload = checked(payloadSchema, unchecked);
    const { tool_name: tool, tool_input: input, session_id: session } = payload;
    const event = payload.hook_event_name ?? payload.event ?? 'PreToolUse';
    const callId = payload.tool_use_id && `${session}-${payload.tool_use_id}`;
    if (event.startsWith('PostToolUse') && callId) return { kind: 'after-tool', callId };
    if (event.toLowerCase() !== 'pretooluse') return { kind: 'other' };
    if (!tool || !input) throw new Error(`the payload has no ${tool ? 'tool_input' : 'tool_name'}`);

    const cwd = payload.cwd ?? process.cwd();
    const startFolder = environment.CLAUDE_PROJECT_DIR || undefined;
    return {
      kind: 'before-tool',
      request: { tool, call: toolCall(tool, input), cwd, startFolder, session, callId, masksOutput: false },
    };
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
