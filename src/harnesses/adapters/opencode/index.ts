import { join } from 'node:path';
import { type Harness, PROBE_COMMAND } from '../../harness.ts';
import type { HookCommand } from '../../hook-command.ts';
import { engineLoader } from '../../plugin-source.ts';

const folder = (home: string): string => join(process.env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');

/** OpenCode runs unguarded if a plugin fails to load, so this one always loads, and fails inside its hooks. */
function pluginSource(hook: HookCommand): string {
  return `${engineLoader(hook)}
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
  quietly('start');
  return {
    'tool.execute.before': async ({ tool, sessionID }, { args }) => {
      const { action, message } = forward('pre_tool_call', { tool_name: tool, args, session_id: sessionID, cwd: directory, masks_output: true });
      if (action) throw new Error(message);
    },
    'tool.execute.after': async ({ tool }, output) => mask(tool, output),
    'experimental.text.complete': async (_input, output) => {
      Object.assign(output, quietly('transform_tool_result', { tool_name: 'model', result: output }).result);
    },
    'chat.message': async ({ sessionID }, { parts }) => {
      guidance.set(sessionID, quietly('pre_llm_call', { user_message: parts.map((part) => part.text ?? '').join('\\n') }).context);
    },
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      if (guidance.get(sessionID)) system.push(guidance.get(sessionID));
    },
  };
}

export default { id: 'hol-guard', server };
`;
}

export const opencode: Harness = {
  name: 'opencode',
  title: 'OpenCode',
  program: 'opencode',
  folder,
  isInProcess: true,
  configPath: ({ home }) => join(folder(home), 'plugins', 'hol-guard.js'),
  withGuard: (_text, _path, hook) => pluginSource(hook),
  withoutGuard: () => undefined,
  obstacles: () => (process.env.OPENCODE_PURE ? ['OPENCODE_PURE is set, so no plugin loads.'] : []),
  detect(found, { home, workspace }) {
    const tops = found.scopes(folder(home), join(workspace, '.opencode'));
    for (const [scope, top] of [...tops, ['project', workspace] as const]) {
      for (const configPath of ['opencode.json', 'opencode.jsonc'].map((name) => join(top, name))) {
        const config = found.json(configPath);
        found.servers(config.mcp, scope, configPath);
        const named = [config.plugin ?? []].flat().map((entry) => [[entry].flat()[0], entry]);
        found.plugins(Object.fromEntries(named), scope, configPath);
      }
    }
    for (const [scope, top] of tops) {
      for (const name of ['plugin', 'plugins', 'tool', 'tools']) found.pluginFolder(scope, join(top, name));
      for (const name of ['skill', 'skills']) found.skills(scope, join(top, name));
    }
    found.sharedSkills({ home, workspace });
    found.instructions('global', folder(home), 'AGENTS.md');
    found.instructions('project', workspace, 'AGENTS.md CLAUDE.md');
  },
  probe: (cwd) => ({ tool_name: 'bash', args: { command: PROBE_COMMAND }, cwd }),
};
