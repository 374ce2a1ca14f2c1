import { pathToFileURL } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { HARNESSES } from '../../src/harnesses/index.ts';
import { applyToDsh } from '../../src/plugins/dsh/plugin.ts';
import { answer } from '../../src/plugins/main.ts';
import { answerIn } from '../helpers/app.ts';

// Each driver plays one harness. `prompt()` is the user's, and `injected()` one that a subagent or the harness wrote.
// `before(id, command)` announces a shell command, and `after(id, command, how)` ends it and returns what the model and
// the user are told. `how` may hold its `output`, and `fails` or `goesOn`. `refuse(id, command)` tells that it never ran.

function hookOf(box, harness, common) {
  return (payload) => {
    const { stdout, stderr } = answerIn(box, harness, JSON.stringify({ ...common, cwd: box.project, ...payload }));
    return { ...JSON.parse(stdout || '{}'), stderr };
  };
}

const told = (forModel, user) => ({ model: JSON.stringify(forModel.filter(Boolean)), user: user ?? '' });

function claudeLike(box, harness) {
  const send = hookOf(box, harness, { session_id: 's' });
  const call = (event, id, command, more) =>
    send({ hook_event_name: event, tool_name: 'Bash', tool_use_id: id, tool_input: { command }, ...more });
  return {
    send,
    call,
    prompt: () => send({ hook_event_name: 'UserPromptSubmit', prompt: 'Go.' }),
    injected: () => send({ hook_event_name: 'UserPromptSubmit', prompt: 'Go.', agent_id: 'a' }),
    before: (id, command) => call('PreToolUse', id, command),
  };
}

function claudeCode(box) {
  const { send, call, ...common } = claudeLike(box, 'claude-code');
  return {
    ...common,
    injected: () => send({ hook_event_name: 'UserPromptSubmit', prompt: '<task-notification>\n' }),
    refuse: (id, command) => call('PermissionDenied', id, command),
    after(id, command, { output, fails, goesOn }) {
      const response = { stdout: output, backgroundTaskId: goesOn ? 'b1' : undefined };
      const reply = fails
        ? call('PostToolUseFailure', id, command, { error: 'Exit code 3' })
        : call('PostToolUse', id, command, { tool_response: response });
      return told([reply.hookSpecificOutput], reply.systemMessage);
    },
  };
}

function codex(box) {
  const { call, ...common } = claudeLike(box, 'codex');
  return {
    ...common,
    after(id, command, { output, goesOn }) {
      const reply = goesOn ? {} : call('PostToolUse', id, command, { tool_response: output });
      return told([reply.reason, reply.hookSpecificOutput], reply.systemMessage);
    },
  };
}

function copilot(box) {
  const send = hookOf(box, 'copilot', { sessionId: 's' });
  const call = (command, more) => send({ toolName: 'bash', toolArgs: { command }, ...more });
  return {
    prompt: () => send({ prompt: 'Go.' }),
    injected: () => send({ prompt: '<system_notification>\n' }),
    before: (_id, command) => call(command),
    after(_id, command, { output, fails, goesOn }) {
      const status = goesOn ? '<command started in background>' : '<shellId: 0 completed with exit code 0>';
      const toolResult = { resultType: 'success', textResultForLlm: `${output}\n${status}` };
      const reply = call(command, fails ? { error: 'Failed' } : { toolResult });
      return told([reply.modifiedResult, reply.additionalContext], reply.stderr);
    },
  };
}

function cursor(box) {
  const send = hookOf(box, 'cursor', { conversation_id: 's' });
  const call = (event, id, command, more) =>
    send({ hook_event_name: event, tool_name: 'Shell', tool_use_id: id, tool_input: { command }, ...more });
  return {
    prompt: () => send({ hook_event_name: 'beforeSubmitPrompt', prompt: 'Go.' }),
    before(id, command, changed = command) {
      call('preToolUse', id, command);
      send({ hook_event_name: 'beforeShellExecution', tool_use_id: id, command: changed });
    },
    refuse: (id, command) => call('postToolUseFailure', id, command, { failure_type: 'permission_denied' }),
    after(id, command, { output, fails, goesOn }) {
      const result = JSON.stringify(goesOn ? { shell_id: 1, pid: 2 } : { output, exitCode: 0 });
      const reply = fails
        ? call('postToolUseFailure', id, command, { failure_type: 'error' })
        : call('postToolUse', id, command, { tool_output: result });
      return told([reply.additional_context], reply.stderr);
    },
  };
}

function gemini(box) {
  const send = hookOf(box, 'gemini', { session_id: 's' });
  const call = (event, command, more) =>
    send({ hook_event_name: event, tool_name: 'run_shell_command', tool_input: { command }, ...more });
  return {
    prompt: () => send({ hook_event_name: 'BeforeAgent', prompt: 'Go.' }),
    before: (_id, command) => call('BeforeTool', command),
    after(_id, command, { output, goesOn }) {
      const llmContent = goesOn ? 'Command is running in background. PID: 2.' : output;
      const reply = call('AfterTool', command, { tool_response: { llmContent } });
      return told([reply.reason ?? reply.hookSpecificOutput], reply.systemMessage);
    },
  };
}

function antigravity(box) {
  const send = hookOf(box, 'antigravity', { conversationId: 's' });
  const call = (event, stepIdx, CommandLine) =>
    send({ hookEventName: event, stepIdx: Number(stepIdx), toolCall: { name: 'run_command', args: { CommandLine } } });
  return {
    prompt: () => send({ invocationNum: 0, lastUserInput: 'Go.' }),
    before: (id, command) => call('PreToolUse', id, command),
    after(id, command) {
      const { stderr } = call('PostToolUse', id, command);
      return told([send({ invocationNum: 1 }).injectSteps], stderr);
    },
  };
}

/** What `plugin.py` forwards. The plugin itself has a test under real Python. */
function hermes(box) {
  const send = hookOf(box, 'hermes', { session_id: 's', tool_name: 'terminal' });
  return {
    prompt: () => send({ hook_event_name: 'pre_llm_call', user_message: 'Go.' }),
    before: (id, command) => send({ tool_call_id: id, args: { command } }),
    refuse: (id) => send({ hook_event_name: 'tool_call_refused', tool_call_id: id }),
    after(id, _command, { output: result, goesOn }) {
      const reply = send({
        hook_event_name: 'transform_tool_result',
        tool_call_id: id,
        result,
        is_still_running: goesOn,
      });
      return told([reply.result], reply.notice);
    },
  };
}

/** Returns a function that gives what has gone to stderr since it was last called. */
function captureStderr() {
  const lines = [];
  vi.spyOn(console, 'error').mockImplementation((line) => lines.push(line));
  return () => lines.splice(0).join('\n');
}

/** Loads a plugin as it is installed, over a runtime that calls the guard in this process. */
async function loadPlugin(box, textFor) {
  vi.stubEnv('HOME', box.home);
  globalThis.answerInTest = answer;
  onTestFinished(() => delete globalThis.answerInTest);
  box.write({
    '~/.hol-guard/bin/runtime': 'v1',
    '~/.hol-guard/runtime/v1/plugins.cjs': 'exports.answer = globalThis.answerInTest;',
    '~/plugin.mjs': textFor({ command: 'unused', args: [], guardHome: box.guardHome }),
  });
  return (await import(pathToFileURL(box.path('~/plugin.mjs')).href)).default;
}

async function opencode(box) {
  captureStderr();
  const toasts = [];
  const client = { tui: { showToast: async ({ body }) => toasts.push(body.message) } };
  const plugin = await loadPlugin(box, (hook) => HARNESSES.opencode.withGuard('', '/p', hook));
  const hooks = await plugin.server({ directory: box.project, client });
  const emit = (type, properties) => hooks.event({ event: { type, properties } });
  const call = (callID) => ({ tool: 'bash', sessionID: 's', callID });
  const fail = (id, error) =>
    emit('message.part.updated', { part: { ...call(id), state: { status: 'error', error } } });
  return {
    prompt: () => hooks['chat.message']({ sessionID: 's' }, { parts: [{ text: 'Go.' }] }),
    injected: () => hooks['chat.message']({ sessionID: 's' }, { parts: [{ text: 'Go on.', synthetic: true }] }),
    before: (id, command) => hooks['tool.execute.before'](call(id), { args: { command } }),
    refuse: (id) => fail(id, 'The user rejected permission to use this specific tool call.'),
    async after(id, _command, { output, fails }) {
      const [result, system] = [{ output }, []];
      await (fails ? fail(id, 'Tool execution aborted') : hooks['tool.execute.after'](call(id), result));
      await hooks['experimental.chat.system.transform']({ sessionID: 's' }, { system });
      return told([result.output !== output && result, ...system], toasts.splice(0).join());
    },
  };
}

async function openclaw(box) {
  const stderr = captureStderr();
  const pluginIn = (files) => Object.entries(files).find(([path]) => path.endsWith('.js'))[1];
  const plugin = await loadPlugin(box, (hook) => pluginIn(HARNESSES.openclaw.ownFiles('/p', hook)));
  const hooks = {};
  plugin.register({
    registerTrustedToolPolicy: ({ evaluate }) => Object.assign(hooks, { evaluate }),
    registerAgentToolResultMiddleware: (middleware) => Object.assign(hooks, { middleware }),
    on: (event, listener) => Object.assign(hooks, { [event]: listener }),
  });
  const context = { sessionId: 's', sessionKey: 'agent:main:main', workspaceDir: box.project };
  return {
    prompt: () => hooks.before_prompt_build({ prompt: 'Go.' }, { ...context, trigger: 'user' }),
    injected: () => hooks.before_prompt_build({ prompt: 'Go.' }, { ...context, trigger: 'heartbeat' }),
    // As a deferred tool is called, whose result comes under the id of its wrapper.
    before: (id, command) =>
      hooks.evaluate({ toolName: 'exec', params: { command }, toolCallId: `tool_search_code:${id}:exec:1` }, context),
    after(toolCallId, _command, { output: text, goesOn }) {
      const sent = { content: [{ type: 'text', text }], details: { status: goesOn ? 'running' : 'completed' } };
      const { result } = hooks.middleware({ toolName: 'tool_call', toolCallId, result: sent }, context);
      return told([result !== sent && result], stderr());
    },
  };
}

function dsh(box, config) {
  const stderr = captureStderr();
  const listeners = {};
  const context = {
    on: (event, listener) => Object.assign(listeners, { [event]: listener }),
    get: (service) => (service === 'tools' ? { guard() {} } : undefined),
    effect: (start) => start(),
    systemPrompt: { section() {} },
  };
  applyToDsh(Object.assign(context, { root: context }), config, { home: box.home });
  const agentWith = (header) => ({ session: { header: { id: 's', cwd: box.project, ...header } } });
  // A subagent makes the calls, and they still belong to the user's turn.
  const subagent = agentWith({ id: 'child', origin: 'subagent', parentSession: 's' });
  const claim = (agent) => listeners['agent/inbox/claimed']({ agent, message: { source: { kind: 'user' } } });
  const executions = {};
  return {
    prompt: () => claim(agentWith()),
    injected: () => claim(subagent),
    before(callId, command) {
      executions[callId] = { name: 'bash', arguments: { command, description: 'd' }, callId, agent: subagent };
      return listeners['tools/pre-execute'](executions[callId], async () => ({ kind: 'allow' }));
    },
    async after(id, _command, { output, fails = false, goesOn }) {
      const value = goesOn ? { kind: 'background', jobId: 'j' } : output;
      const result = { isError: fails, value, content: [] };
      const decided = await listeners['tools/post-execute'](executions[id], result, async () => ({ kind: 'accept' }));
      listeners['tools/result'](executions[id], result);
      return told([decided.value, decided.additionalContexts], stderr());
    },
  };
}

export const DRIVERS = {
  'claude-code': claudeCode,
  codex,
  copilot,
  cursor,
  gemini,
  hermes,
  openclaw,
  opencode,
  antigravity,
  dsh,
};
