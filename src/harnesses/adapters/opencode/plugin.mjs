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

/** How OpenCode words the error of a call that the user, or one of their rules, did not permit. */
const REFUSAL = /^(Error: )?The user (rejected permission|has specified a rule)/;

const idsOf = ({ tool, sessionID, callID }) => ({ tool_name: tool, session_id: sessionID, tool_call_id: callID });
const keyOf = ({ sessionID, callID }) => `${sessionID} ${callID}`;

async function server({ directory, client }) {
  const guidance = new Map();
  /** For each subagent's session, the user's session that it descends from. */
  const subagents = new Map();
  const running = new Set();
  /** For each session, the losses of failed calls, whose results no hook can add to. */
  const losses = new Map();

  const show = ({ notice }) => {
    if (notice) client?.tui.showToast({ body: { message: notice, variant: 'warning' } }).catch(() => {});
  };

  // OpenCode has no hook for a call that fails, is interrupted or is refused.
  const endFailedCall = (part) => {
    if (part?.state?.status !== 'error' || !running.delete(keyOf(part))) return;
    const answer = quietly(REFUSAL.test(part.state.error) ? 'tool_call_refused' : 'transform_tool_result', idsOf(part));
    if (answer.context) losses.set(part.sessionID, [...(losses.get(part.sessionID) ?? []), answer.context]);
    show(answer);
  };

  quietly('start');
  return {
    // A subagent works in a session of its own, which has a parent.
    event: async ({ event }) => {
      const session = event.type.startsWith('session.') ? event.properties?.info : undefined;
      if (session?.parentID) subagents.set(session.id, subagents.get(session.parentID) ?? session.parentID);
      if (event.type === 'message.part.updated') endFailedCall(event.properties.part);
    },
    'tool.execute.before': async (call, { args }) => {
      const { sessionID } = call;
      const { action, message } = forward('pre_tool_call', {
        ...idsOf(call),
        args,
        subagent_id: subagents.has(sessionID) ? sessionID : undefined,
        root_session_id: subagents.get(sessionID),
        cwd: directory,
        masks_output: true,
      });
      if (action) throw new Error(message);
      running.add(keyOf(call));
    },
    'tool.execute.after': async (call, output) => {
      running.delete(keyOf(call));
      const answer = forward('transform_tool_result', { ...idsOf(call), result: output });
      if (answer.action) throw new Error('hol-guard could not mask this output, and withheld it.');
      if (answer.result) Object.assign(output, answer.result);
      show(answer);
    },
    'experimental.text.complete': async (_input, output) => {
      Object.assign(output, quietly('transform_tool_result', { tool_name: 'model', result: output }).result);
    },
    'chat.message': async ({ sessionID }, { parts }) => {
      const prompt = parts.map((part) => part.text ?? '').join('\n');
      const isUsers = !subagents.has(sessionID) && parts.some((part) => !part.synthetic);
      if (isUsers) losses.delete(sessionID);
      guidance.set(
        sessionID,
        quietly('pre_llm_call', { user_message: prompt, session_id: isUsers ? sessionID : undefined }).context,
      );
    },
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      if (guidance.get(sessionID)) system.push(guidance.get(sessionID));
      system.push(...(losses.get(sessionID) ?? []));
    },
  };
}

export default { id: 'hol-guard', server };
