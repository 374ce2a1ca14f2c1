import { fieldsOf, optionalText, requiredText } from '../../payload.ts';
import { type HookProtocol, jsonReply, noticeLines, SILENCE } from '../../protocol.ts';
import { callFrom, edit, edits, inert, read, search, shell, type ToolTable, typing, write } from '../../tools.ts';

/** Tool names changed between releases, so both sets are here. */
const TOOLS: ToolTable = {
  run_command: shell('CommandLine'),
  'manage_task send_command_input': typing('Input'),
  read_file: read('Path'),
  view_file: read('AbsolutePath'),
  write_file: write('Path', 'Content'),
  write_to_file: write('TargetFile', 'CodeContent'),
  edit_file: edit('Path', 'Target', 'Replacement'),
  replace_file_content: edit('TargetFile', 'TargetContent', 'ReplacementContent', 'AllowMultiple'),
  multi_replace_file_content: edits('TargetFile', 'ReplacementChunks', 'TargetContent', 'ReplacementContent'),
  grep_search: search('SearchPath', ''),
  // The code in a workflow fires no hooks of its own. Its field is not documented, so every text counts.
  run_workflow: (input) => ({
    kind: 'code',
    language: 'python',
    code: Object.values(input)
      .filter((value) => typeof value === 'string')
      .join('\n'),
  }),
  'find_by_name list_dir invoke_subagent define_subagent ask_permission': inert,
};

export const antigravityProtocol: HookProtocol = {
  read(unchecked) {
    const payload = fieldsOf(unchecked);
    if ('invocationNum' in payload) {
      const answer = (systemMessage: string): object => ({ injectSteps: [{ systemMessage: { systemMessage } }] });
      return payload.invocationNum === 0
        ? { kind: 'prompt', prompt: optionalText(payload, 'lastUserInput') ?? '', answer }
        : { kind: 'other' };
    }
    if (payload.hookEventName === 'PostToolUse') return { kind: 'other' };
    const toolCall = fieldsOf(payload.toolCall, "the payload's toolCall");
    const [name, args] = [requiredText(toolCall, 'name'), fieldsOf(toolCall.args, "the tool's input")];
    const isWrapped = name === 'call_mcp_tool';
    const tool = isWrapped ? `mcp__${args.ServerName}__${args.ToolName}` : name;
    const call = callFrom(TOOLS, tool, isWrapped ? Object(args.Arguments) : args);
    const [root] = [payload.workspacePaths].flat();
    const startFolder = typeof root === 'string' ? root : undefined;
    const cwd = optionalText(args, 'Cwd') || optionalText(payload, 'cwd') || startFolder || process.cwd();
    // Even `force_ask` runs unprompted in one mode, and the payload does not show the mode.
    return {
      kind: 'before-tool',
      request: {
        tool,
        call,
        cwd,
        startFolder,
        session: optionalText(payload, 'conversationId'),
        masksOutput: false,
        cannotAsk: true,
      },
    };
  },

  // `{}` would deny, and `allow` has skipped the user's prompt in some releases.
  reply({ action, message, notices }) {
    return {
      ...(action === 'deny' ? jsonReply({ decision: 'deny', reason: message }) : SILENCE),
      stderr: noticeLines(notices),
    };
  },
};
