import { join } from 'node:path';
import { jsonText } from '../../../formats/json-config.ts';
import type { HookCommand } from '../../hook-command.ts';
import { engineLoader } from '../../plugin-source.ts';

export const NAME = 'hol-guard';

const MANIFEST = {
  id: NAME,
  configSchema: { type: 'object', additionalProperties: false, properties: {} },
  activation: { onStartup: true },
  contracts: { trustedToolPolicies: ['gate'], agentToolResultMiddleware: ['openclaw', 'codex'] },
};

/** The gateway runs unguarded if a plugin fails to load, so this one always loads, and fails inside its policy. */
function source(hook: HookCommand): string {
  return `${engineLoader(hook)}
const DESCRIPTION_LIMIT = 512;
const forward = (event, fields) => engine().answer('openclaw', guardHome, { hook_event_name: event, ...fields });

// Each run's folder. "agent exec" skips the prompt hook, and the masking of output with it.
const folders = (globalThis[Symbol.for('hol-guard.openclaw')] ??= new Map());

function gate(api, { toolName, params, toolCallId, toolKind }, { agentId, sessionId }) {
  const cwd = folders.get(sessionId) ?? api.runtime?.agent?.resolveAgentWorkspaceDir?.(api.config, agentId) ?? process.cwd();
  const call = { tool_name: toolName, args: params, tool_kind: toolKind, tool_call_id: toolCallId, session_id: sessionId, cwd };
  const { action, message } = forward('pre_tool_call', { ...call, can_ask: true, masks_output: folders.has(sessionId) });
  if (action === 'block') return { block: true, blockReason: message };
  if (action !== 'approve') return undefined;
  // The last line, which says how to approve it where nobody is asked, must survive the cut.
  const last = message.slice(message.lastIndexOf('\\n'));
  const description = message.slice(0, -last.length).slice(0, DESCRIPTION_LIMIT - last.length) + last;
  return { requireApproval: { title: 'hol-guard: approve this call?', description, allowedDecisions: ['allow-once', 'deny'] } };
}

function register(api) {
  api.registerTrustedToolPolicy({
    id: 'gate',
    description: 'Reviews each tool call',
    evaluate(event, context) {
      try {
        return gate(api, event, context);
      } catch (error) {
        return { block: true, blockReason: error.message };
      }
    },
  });
  api.registerAgentToolResultMiddleware(({ toolName, toolCallId, result }, { sessionId }) => {
    const answer = forward('transform_tool_result', { tool_name: toolName, tool_call_id: toolCallId, session_id: sessionId, result });
    if (answer.action) throw new Error('hol-guard could not mask this output, and withheld it.');
    return { result: answer.result ?? result };
  });
  api.on('before_prompt_build', ({ prompt }, { sessionId, workspaceDir }) => {
    if (!folders.has(sessionId)) forward('start');
    folders.set(sessionId, workspaceDir);
    const { context } = forward('pre_llm_call', { user_message: prompt });
    return context ? { prependContext: context } : undefined;
  });
}

export default { id: '${NAME}', name: '${NAME}', register };
`;
}

export function pluginFiles(stateFolder: string, hook: HookCommand): Record<string, string> {
  const folder = join(stateFolder, 'extensions', NAME);
  return {
    [join(folder, 'package.json')]: jsonText({
      name: NAME,
      version: '1.0.0',
      type: 'module',
      openclaw: { extensions: ['./index.js'] },
    }),
    [join(folder, 'openclaw.plugin.json')]: jsonText(MANIFEST),
    [join(folder, 'index.js')]: source(hook),
  };
}
