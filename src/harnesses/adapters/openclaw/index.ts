import { dirname, join } from 'node:path';
import { orEmptyObject } from '../../../formats/json-config.ts';
import { parseJson5, withMember, withoutMember } from '../../../formats/json5-config.ts';
import type { JsonObject } from '../../../model/json.ts';
import { type Harness, PROBE_COMMAND } from '../../harness.ts';
import { switchedOffIn } from '../../off-switches.ts';
import { NAME, pluginFiles } from './plugin.ts';

const ENTRY_KEYS = ['plugins', 'entries', NAME];
const ENTRY = { enabled: true, hooks: { allowConversationAccess: true } };

const folder = (home: string): string =>
  process.env.OPENCLAW_STATE_DIR || join(process.env.OPENCLAW_HOME || home, '.openclaw');

function shutsGuardOut({ plugins }: JsonObject): boolean {
  const { enabled, deny, allow } = Object(plugins);
  return (
    enabled === false ||
    [deny].flat().includes(NAME) ||
    (Array.isArray(allow) && allow.length > 0 && !allow.includes(NAME))
  );
}

export const openclaw: Harness = {
  name: 'openclaw',
  title: 'OpenClaw',
  program: 'openclaw',
  folder,
  isInProcess: true,
  configPath: ({ home }) => join(folder(home), 'openclaw.json'),
  withGuard(existing, path) {
    const text = orEmptyObject(existing);
    const entry = Object(Object(Object(parseJson5(text, path).plugins).entries)[NAME]);
    if (entry.enabled === true && entry.hooks?.allowConversationAccess === true) return text;
    return withMember(withoutMember(text, path, ENTRY_KEYS), path, ENTRY_KEYS, ENTRY);
  },
  withoutGuard: (text, path) => (text.trim() === '' ? text : withoutMember(text, path, ENTRY_KEYS)),
  ownFiles: (configPath, hook) => pluginFiles(dirname(configPath), hook),
  obstacles: (_folders, configPath) =>
    switchedOffIn([configPath], parseJson5, shutsGuardOut).map(
      (found) => `${found} See plugins.enabled, plugins.allow and plugins.deny.`,
    ),
  detect(found, { home, workspace }) {
    const configPath = join(folder(home), 'openclaw.json');
    const config = found.parsed(configPath, parseJson5) ?? {};
    found.servers(Object(config.mcp).servers, 'global', configPath);
    found.pluginFolder('global', join(folder(home), 'extensions'));
    found.plugins(Object(config.plugins).entries, 'global', configPath);
    for (const [scope, top] of found.scopes(folder(home), workspace)) found.skills(scope, join(top, 'skills'));
    found.sharedSkills({ home, workspace });
    found.instructions('project', workspace, 'AGENTS.md SOUL.md USER.md IDENTITY.md BOOT.md BOOTSTRAP.md MEMORY.md');
  },
  probe: (cwd) => ({ tool_name: 'exec', args: { command: PROBE_COMMAND }, cwd }),
};
