import { fieldsOf, folderOf, optionalText, requiredText, textOf, toolInputOf } from '../../payload.ts';
import {
  type HookProtocol,
  hookSpecificOutput,
  jsonReply,
  passWith,
  promptEvent,
  systemMessageOf,
} from '../../protocol.ts';
import { callFrom, inert, patch, read, SYSTEM_SHELL, type ToolTable } from '../../tools.ts';

const TOOLS: ToolTable = {
  // What the model types into a running program reaches no hook.
  Bash: (input) => ({
    kind: 'shell',
    dialect: SYSTEM_SHELL,
    command: requiredText(input, 'command'),
    hidesLaterInput: true,
  }),
  apply_patch: patch('command'),
  view_image: read('path'),
  'update_plan tool_search request_user_input spawn_agent send_input wait_agent close_agent': inert,
};

export const codexProtocol: HookProtocol = {
  read(unchecked) {
    const payload = fieldsOf(unchecked);
    const event = optionalText(payload, 'hook_event_name') ?? 'PreToolUse';
    const session = optionalText(payload, 'session_id');
    const cwd = folderOf(payload);
    // A later payload's `cwd` is whichever folder the model chose, so the workspace is noted now.
    if (event === 'SessionStart') return { kind: 'start', session, cwd };
    if (event === 'UserPromptSubmit') return promptEvent(event, payload);
    if (event !== 'PreToolUse' && event !== 'PostToolUse') return { kind: 'other' };

    const tool = requiredText(payload, 'tool_name');
    if (event === 'PostToolUse')
      return {
        kind: 'output',
        source: tool,
        value: payload.tool_response,
        arrivesAsError: true,
        answer: (masked) => ({ decision: 'block', reason: textOf(masked) }),
      };
    const call = callFrom(TOOLS, tool, toolInputOf(payload));
    const request = {
      tool,
      call,
      cwd,
      session,
      masksOutput: true,
      cannotAsk: true,
      isProbe: payload.review_only === true,
    };
    // A patch in a here-document is announced twice: as the command, and then as the patch.
    const parent = optionalText(payload, 'parent_tool_use_id');
    const carriesPatch = call.kind === 'shell' && call.command.startsWith("apply_patch <<'");
    const repeats = call.kind === 'patch' && parent ? `${session}-${parent}` : undefined;
    return {
      kind: 'before-tool',
      request,
      usesNotedStart: true,
      repeats,
      repeatedAs: carriesPatch ? `${session}-${payload.tool_use_id}` : undefined,
    };
  },

  // Codex takes any further key for a failure of the hook.
  reply({ action, message, notices }) {
    if (action !== 'deny') return passWith(systemMessageOf(notices));
    return jsonReply(
      hookSpecificOutput('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: message }),
    );
  },
};
