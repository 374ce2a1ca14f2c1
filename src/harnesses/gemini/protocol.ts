import { resolve } from 'node:path';
import { shellQuoted } from '../../text/printable.ts';
import { fieldsOf, optionalText, requiredText, textOf } from '../payload.ts';
import { type HookProtocol, jsonReply, SILENCE, specific } from '../protocol.ts';
import { callFrom, edit, inert, read, search, shell, type ToolTable, write } from '../tools.ts';

const TOOLS: ToolTable = {
  run_shell_command: shell('command'),
  write_file: write('file_path', 'content'),
  replace: edit('file_path', 'old_string', 'new_string', 'allow_multiple'),
  read_file: read('file_path'),
  read_many_files: ({ include }) => {
    // Wildcards stay outside the quotes, so that they still select files.
    const patterns = [include].flat().map((each) => String(each).replace(/[^*?]+/g, shellQuoted));
    return { kind: 'shell', dialect: 'bash', command: `cat -- ${patterns.join(' ')}` };
  },
  'grep_search search_file_content': search('dir_path', 'include_pattern'),
  'glob list_directory read_background_output invoke_agent activate_skill write_todos ask_user': inert,
};

export const geminiProtocol: HookProtocol = {
  read(unchecked) {
    const payload = fieldsOf(unchecked);
    const event = optionalText(payload, 'hook_event_name') ?? 'BeforeTool';
    if (event === 'SessionStart') return { kind: 'start' };
    if (event === 'BeforeAgent')
      return {
        kind: 'prompt',
        prompt: optionalText(payload, 'prompt') ?? '',
        answer: (additionalContext) => specific(event, { additionalContext }),
      };
    if (event !== 'BeforeTool' && payload.tool_name === undefined) return { kind: 'other' };

    const { server_name: server, tool_name: mcpTool } = Object(payload.mcp_context);
    const tool = server ? `mcp__${server}__${mcpTool}` : requiredText(payload, 'tool_name');
    if (event === 'AfterTool') {
      const answer = (masked: unknown): object => ({ decision: 'deny', reason: textOf(masked) });
      return {
        kind: 'output',
        source: tool,
        value: Object(payload.tool_response).llmContent,
        arrivesAsError: true,
        answer,
      };
    }
    const input = fieldsOf(payload.tool_input, "the payload's tool_input");
    const call = callFrom(TOOLS, tool, input);
    const startFolder = optionalText(payload, 'cwd') ?? process.cwd();
    const cwd = call.kind === 'shell' ? resolve(startFolder, optionalText(input, 'dir_path') ?? '') : startFolder;
    // A headless Gemini hangs on an ask, and nothing in the payload says whether it is headless.
    return {
      kind: 'before-tool',
      request: {
        tool,
        call,
        cwd,
        startFolder,
        session: optionalText(payload, 'session_id'),
        masksOutput: true,
        cannotAsk: true,
      },
    };
  },

  reply({ action, message, notices }) {
    const systemMessage = notices.length > 0 ? `hol-guard: ${notices.join(' ')}` : undefined;
    if (action !== 'deny') return systemMessage ? jsonReply({ systemMessage }) : SILENCE;
    // One `echo` in the user's `.bashrc` spoils the JSON, and exit 2 still blocks.
    return { ...jsonReply({ decision: 'deny', reason: message, systemMessage }), stderr: `${message}\n`, exitCode: 2 };
  },
};
