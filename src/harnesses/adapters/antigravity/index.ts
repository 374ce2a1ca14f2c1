import { join } from 'node:path';
import { orEmptyObject, parseLenientJson, withValue } from '../../../formats/json-config.ts';
import { shellQuoted } from '../../../formats/shell-words.ts';
import { type Harness, PROBE_COMMAND } from '../../harness.ts';
import type { HookCommand } from '../../hook-command.ts';
import { HOOK_TIMEOUT_SECONDS, shellLine } from '../../hook-command.ts';

const NAME = 'hol-guard';
const CANNOT_START = JSON.stringify({
  decision: 'deny',
  reason: 'hol-guard cannot start. Ask the user to run: hol-guard doctor',
});

const folder = (home: string): string => join(home, '.gemini', 'config');

function entryFor(hook: HookCommand): object {
  // On Windows, quotes would reach the program as they are.
  const isWindows = process.platform === 'win32';
  const command = isWindows ? [hook.command, ...hook.args].join(' ') : shellLine(hook);
  // The documentation says that a failing hook is ignored, so a failure is turned into a denial.
  const gate = isWindows ? command : `${command} || echo ${shellQuoted(CANNOT_START)}`;
  const handler = (line: string): object => ({ type: 'command', command: line, timeout: HOOK_TIMEOUT_SECONDS });
  return { PreToolUse: [{ matcher: '*', hooks: [handler(gate)] }], PreInvocation: [handler(command)] };
}

export const antigravity: Harness = {
  name: 'antigravity',
  title: 'Antigravity',
  program: 'agy',
  folder,
  configPath: ({ home }) => join(folder(home), 'hooks.json'),
  withGuard(existing, path, hook) {
    const text = orEmptyObject(existing);
    const isCurrent = JSON.stringify(parseLenientJson(text, path)[NAME]) === JSON.stringify(entryFor(hook));
    return isCurrent ? text : withValue(text, [NAME], entryFor(hook));
  },
  withoutGuard: (text, path) => (NAME in parseLenientJson(text, path) ? withValue(text, [NAME], undefined) : text),
  detect(found, { home, workspace }) {
    for (const [scope, top] of found.scopes(folder(home), join(workspace, '.agents'))) {
      found.serversIn(scope, join(top, 'mcp_config.json'));
      const configPath = join(top, 'hooks.json');
      for (const [name, hooks] of Object.entries(found.json(configPath))) found.hooks(hooks, scope, configPath, name);
      found.skills(scope, join(top, 'skills'));
      found.pluginFolder(scope, join(top, 'plugins'));
    }
    found.instructions('global', join(home, '.gemini'), 'GEMINI.md AGENTS.md');
    found.instructions('project', workspace, 'AGENTS.md');
  },
  probe: (cwd) => ({ toolCall: { name: 'run_command', args: { CommandLine: PROBE_COMMAND } }, cwd }),
};
