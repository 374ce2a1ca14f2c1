import { join } from 'node:path';
import { jsonText, parseLenientJson } from '../../../formats/json-config.ts';
import { type Harness, PROBE_COMMAND } from '../../harness.ts';
import { HOOK_TIMEOUT_SECONDS } from '../../hook-command.ts';
import { switchedOffIn } from '../../off-switches.ts';

const EVENTS = ['preToolUse', 'postToolUse', 'userPromptSubmitted', 'sessionStart'];

const folder = (home: string): string => process.env.COPILOT_HOME || join(home, '.copilot');

export const copilot: Harness = {
  name: 'copilot',
  title: 'Copilot CLI',
  program: 'copilot',
  folder,
  configPath: ({ home }) => join(folder(home), 'hooks', 'hol-guard.json'),
  withGuard(_text, _path, { command, args }) {
    // There is no matcher, since `*` would match nothing.
    const entry = { type: 'command', exec: command, args, timeoutSec: HOOK_TIMEOUT_SECONDS };
    return jsonText({ version: 1, hooks: Object.fromEntries(EVENTS.map((event) => [event, [entry]])) });
  },
  withoutGuard: () => undefined,
  obstacles({ home, workspace }) {
    const inProject = ['settings.json', 'settings.local.json'].map((name) =>
      join(workspace, '.github', 'copilot', name),
    );
    return switchedOffIn(
      [join(folder(home), 'settings.json'), ...inProject],
      parseLenientJson,
      (settings) => settings.disableAllHooks === true,
    );
  },
  detect(found, { home, workspace }) {
    found.serversIn('global', join(folder(home), 'mcp-config.json'));
    for (const name of ['.mcp.json', '.github/mcp.json']) found.serversIn('project', join(workspace, name));
    const settingsPath = join(folder(home), 'settings.json');
    const settings = found.json(settingsPath);
    found.hooks(settings.hooks, 'global', settingsPath);
    found.plugins(settings.enabledPlugins, 'global', settingsPath);
    for (const [scope, top] of found.scopes(folder(home), join(workspace, '.github'))) {
      for (const path of found.filesIn(join(top, 'hooks')).filter((each) => each.endsWith('.json')))
        found.hooks(found.json(path).hooks, scope, path);
      found.skills(scope, join(top, 'skills'));
      found.pluginFolder(scope, join(top, 'extensions'));
      found.instructions(scope, top, 'copilot-instructions.md');
    }
    found.sharedSkills({ home, workspace });
    found.instructions('project', workspace, 'AGENTS.md CLAUDE.md GEMINI.md');
  },
  probe: (cwd) => ({ toolName: 'bash', toolArgs: { command: PROBE_COMMAND }, cwd }),
};
