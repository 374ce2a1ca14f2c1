import { dirname, join } from 'node:path';
import { jsonText, parseLenientJson } from '../../../formats/json-config.ts';
import type { JsonObject } from '../../../model/json.ts';
import { type Harness, PROBE_COMMAND } from '../../harness.ts';
import { HOOK_TIMEOUT_SECONDS, shellLine } from '../../hook-command.ts';
import { switchedOffIn } from '../../off-switches.ts';

const NAME = 'hol-guard';
const EVENTS = ['BeforeTool', 'AfterTool', 'BeforeAgent', 'SessionStart'];

const folder = (home: string): string => join(process.env.GEMINI_CLI_HOME || home, '.gemini');

function silencesGuard({ hooksConfig }: JsonObject): boolean {
  const { enabled, disabled } = Object(hooksConfig);
  return enabled === false || [disabled].flat().includes(NAME);
}

function disablesExtension(enablement: JsonObject): boolean {
  return [Object(enablement[NAME]).overrides].flat().some((rule) => String(rule).startsWith('!'));
}

/** The guard is an extension, because hooks in the user's settings do not fire in an untrusted folder. */
export const gemini: Harness = {
  name: 'gemini',
  title: 'Gemini CLI',
  program: 'gemini',
  folder,
  // Antigravity keeps its files in the same folder.
  presenceFile: 'settings.json',
  configPath: ({ home }) => join(folder(home), 'extensions', NAME, 'hooks', 'hooks.json'),
  withGuard(_text, _path, hook) {
    const hooks = [{ name: NAME, type: 'command', command: shellLine(hook), timeout: HOOK_TIMEOUT_SECONDS * 1000 }];
    return jsonText({ hooks: Object.fromEntries(EVENTS.map((event) => [event, [{ hooks }]])) });
  },
  withoutGuard: () => undefined,
  ownFiles: (configPath) => ({
    [join(dirname(dirname(configPath)), 'gemini-extension.json')]: jsonText({ name: NAME, version: '1.0.0' }),
  }),
  obstacles: ({ home, workspace }) => [
    ...switchedOffIn(
      [folder(home), join(workspace, '.gemini')].map((top) => join(top, 'settings.json')),
      parseLenientJson,
      silencesGuard,
    ),
    ...switchedOffIn(
      [join(folder(home), 'extensions', 'extension-enablement.json')],
      parseLenientJson,
      disablesExtension,
    ),
  ],
  detect(found, { home, workspace }) {
    for (const [scope, top] of found.scopes(folder(home), join(workspace, '.gemini'))) {
      const configPath = join(top, 'settings.json');
      const settings = found.json(configPath);
      found.servers(settings.mcpServers, scope, configPath);
      found.hooks(settings.hooks, scope, configPath);
      found.skills(scope, join(top, 'skills'));
    }
    found.pluginFolder('global', join(folder(home), 'extensions'));
    found.sharedSkills({ home, workspace });
    found.instructions('global', folder(home), 'GEMINI.md');
    found.instructions('project', workspace, 'GEMINI.md');
  },
  probe: (cwd) => ({
    hook_event_name: 'BeforeTool',
    tool_name: 'run_shell_command',
    tool_input: { command: PROBE_COMMAND },
    cwd,
  }),
};
