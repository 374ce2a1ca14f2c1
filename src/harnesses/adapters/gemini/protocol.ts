import { resolve } from 'node:path';
import { shellQuoted } from '../../../formats/shell-words.ts';
import { fieldsOf, folderOf, optionalText, requiredText, textOf, toolInputOf } from '../../payload.ts';
import { type HookProtocol, jsonReply, passWith, promptEvent, systemMessageOf } from '../../protocol.ts';
import { callFrom, edit, inert, read, search, shell, type ToolTable, write } from '../../tools.ts';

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
    if (event === 'BeforeAgent') return promptEvent(event, payload);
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
    const input = toolInputOf(payload);
    const call = callFrom(TOOLS, tool, input);
    const startFolder = folderOf(payload);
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
    const systemMessage = systemMessageOf(notices);
    if (action !== 'deny') return passWith(systemMessage);
    // One `echo` in the user's `.bashrc` spoils the JSON, and exit 2 still blocks.
    return { ...jsonReply({ decision: 'deny', reason: message, systemMessage }), stderr: `${message}\n`, exitCode: 2 };
  },
};
