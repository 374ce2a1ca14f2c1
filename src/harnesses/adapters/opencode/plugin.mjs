// Written by "hol-guard install", which replaces it.
// OpenCode runs unguarded if a plugin fails to load, so this one always loads, and fails inside its hooks.
import { engine, guardHome } from '../../install/engine-loader.mjs';

const forward = (event, fields) => engine().answer('opencode', guardHome, { hook_event_name: event, ...fields });
const quietly = (event, fields) => {
  try {
    return forward(event, fields);
  } catch {
    return {};
  }
};

function mask(tool, output) {
  const answer = forward('transform_tool_result', { tool_name: tool, result: output });
  if (answer.action) throw new Error('hol-guard could not mask this output, and withheld it.');
  Object.assign(output, answer.result);
}

async function server({ directory }) {
  const guidance = new Map();
  const subagents = new Set();
  quietly('start');
  return {
    // A subagent works in a session of its own, which has a parent.
    event: async ({ event }) => {
      const session = event.type.startsWith('session.') ? event.properties?.info : undefined;
      if (session?.parentID) subagents.add(session.id);
    },
    'tool.execute.before': async ({ tool, sessionID }, { args }) => {
      const { action, message } = forward('pre_tool_call', {
        tool_name: tool,
        args,
        session_id: sessionID,
        subagent_id: subagents.has(sessionID) ? sessionID : undefined,
        cwd: directory,
        masks_output: true,
      });
      if (action) throw new Error(message);
    },
    'tool.execute.after': async ({ tool }, output) => mask(tool, output),
    'experimental.text.complete': async (_input, output) => {
      Object.assign(output, quietly('transform_tool_result', { tool_name: 'model', result: output }).result);
    },
    'chat.message': async ({ sessionID }, { parts }) => {
      const prompt = parts.map((part) => part.text ?? '').join('\n');
      guidance.set(sessionID, quietly('pre_llm_call', { user_message: prompt }).context);
    },
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      if (guidance.get(sessionID)) system.push(guidance.get(sessionID));
    },
  };
}

export default { id: 'hol-guard', server };
