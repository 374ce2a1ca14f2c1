import type { Replacement, ToolCall } from '../../effects/tool-call.ts';
import { type Fields, fieldsOf, optionalText, requiredText } from '../payload.ts';
import { type HookEvent, type HookProtocol, jsonReply, SILENCE, specific } from '../protocol.ts';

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

/** The tool's input, with the texts of `call` in the place of its own. */
function inputFor(input: Fields, call: ToolCall): object {
  if (call.kind === 'write') return { ...input, content: call.content };
  if (call.kind !== 'edit') return input;
  const edits = call.replacements.map(({ before, after }) => ({ old_string: before, new_string: after }));
  if ('new_source' in input) return { ...input, new_source: edits[0]?.new_string };
  return Array.isArray(input.edits)
    ? { ...input, edits: input.edits.map((edit, at) => ({ ...edit, ...edits[at] })) }
    : { ...input, ...edits[0] };
}

function toolEvent(event: string, payload: Fields, environment: NodeJS.ProcessEnv): HookEvent {
  const tool = requiredText(payload, 'tool_name');
  const session = optionalText(payload, 'session_id');
  const toolUse = optionalText(payload, 'tool_use_id');
  const callId = toolUse && `${session}-${toolUse}`;
  if (event === 'PostToolUse' || event === 'PostToolUseFailure') {
    const answer = (updatedToolOutput: unknown): object => specific(event, { updatedToolOutput });
    return { kind: 'output', source: tool, value: payload.tool_response, callId, answer };
  }

  const input = fieldsOf(payload.tool_input, "the payload's tool_input");
  const call = toolCall(tool, input);
  const cwd = optionalText(payload, 'cwd') ?? process.cwd();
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
  read(unchecked, environment) {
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
          answer: (displayContent) => specific(event, { displayContent }),
        };
      case 'UserPromptSubmit':
        return {
          kind: 'prompt',
          prompt: optionalText(payload, 'prompt') ?? '',
          answer: (additionalContext) => specific(event, { additionalContext }),
        };
      case 'SessionStart':
        return { kind: 'start' };
      default:
        // An event that we do not know, yet that carries a tool call, may be a new name for the one that we gate.
        if (payload.tool_name === undefined || event.startsWith('Permission')) return { kind: 'other' };
        throw new Error(`the payload names an unknown event, ${event}`);
    }
  },

  reply({ action, message = '', notices }, updatedInput) {
    const systemMessage = notices.length > 0 ? `hol-guard: ${notices.join(' ')}` : undefined;
    const decision = { permissionDecision: action, permissionDecisionReason: message };
    if (action === 'deny') {
      // Exit 2 blocks the call even if the JSON is cut short.
      return {
        ...jsonReply({ ...specific('PreToolUse', decision), systemMessage }),
        stderr: `${message}\n`,
        exitCode: 2,
      };
    }
    if (action === 'ask') return jsonReply({ ...specific('PreToolUse', { ...decision, updatedInput }), systemMessage });
    // An explicit allow would skip the user's own permission prompt.
    if (updatedInput) return jsonReply({ ...specific('PreToolUse', { updatedInput }), systemMessage });
    return systemMessage ? jsonReply({ systemMessage }) : SILENCE;
  },
};
