import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { orEmptyObject, parseJsonConfig, withValue } from '../../../formats/json-config.ts';
import { messageOf, UserError } from '../../../model/errors.ts';
import type { JsonObject } from '../../../model/json.ts';
import { isJsonObject } from '../../../model/json.ts';
import type { ProjectSite } from '../../harness.ts';
import type { HookCommand } from '../../hook-command.ts';
import { HOOK_TIMEOUT_SECONDS, isGuardHandler } from '../../hook-command.ts';
import { switchedOffIn } from '../../off-switches.ts';

const EVENTS = [
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'MessageDisplay',
  'UserPromptSubmit',
  'SessionStart',
];

export interface Handler {
  readonly event: string;
  readonly group: number;
  readonly index: number;

  readonly isAlone: boolean;
  readonly definition: JsonObject;
}

export function configFolder(home: string): string {
  return process.env.CLAUDE_CONFIG_DIR || join(home, '.claude');
}

export function projectSettingsPaths(workspace: string): string[] {
  return ['settings.json', 'settings.local.json'].map((name) => join(workspace, '.claude', name));
}

/** Every hook handler in a settings file. */
function handlersOf(settings: JsonObject): Handler[] {
  const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  return Object.entries(isJsonObject(settings.hooks) ? settings.hooks : {}).flatMap(([event, groups]) =>
    listOf(groups).flatMap((entry, group) => {
      const { hooks } = Object(entry);
      const definitions = listOf(hooks);
      return definitions.map((definition, index) => ({
        event,
        group,
        index,
        isAlone: definitions.length === 1,
        definition: Object(definition),
      }));
    }),
  );
}

function groupFor(event: string, { command, args }: HookCommand): object {
  // Without `onFailure`, Claude Code runs the tool when its hook crashes, times out or is missing.
  const failure = event === 'PreToolUse' ? { onFailure: 'block' } : {};
  return {
    ...(event.includes('Tool') ? { matcher: '*' } : {}),
    hooks: [{ type: 'command', command, args, timeout: HOOK_TIMEOUT_SECONDS, ...failure }],
  };
}

function parseSettings(text: string, path: string): JsonObject {
  try {
    const settings = parseJsonConfig(text, path, true);
    const { hooks = {} } = settings;
    if (!isJsonObject(hooks) || !Object.values(hooks).every(Array.isArray))
      throw new UserError(`${path}: "hooks" must map each event to a list`);
    return settings;
  } catch (error) {
    throw new UserError(`${messageOf(error)}. Claude Code ignores the whole file until that is mended.`);
  }
}

export function withGuard(existing: string | undefined, path: string, hook: HookCommand): string {
  const text = orEmptyObject(existing);
  const settings = parseSettings(text, path);
  const installed = handlersOf(settings).filter(({ definition }) => isGuardHandler(definition));
  const asWritten = (event: string, group: number): unknown =>
    JSON.parse(JSON.stringify(Object(settings.hooks)[event][group]));
  const isCurrent = ({ event, group }: Handler): boolean =>
    isDeepStrictEqual(asWritten(event, group), groupFor(event, hook));
  const events = installed.map(({ event }) => event).sort();
  if (isDeepStrictEqual(events, EVENTS.toSorted()) && installed.every(isCurrent)) return text;
  return EVENTS.reduce(
    (edited, event) => withValue(edited, ['hooks', event, -1], groupFor(event, hook)),
    withoutGuard(text, path),
  );
}

export function withoutGuard(text: string, path: string): string {
  const settings = parseSettings(text, path);
  const handler = handlersOf(settings).find(({ definition }) => isGuardHandler(definition));
  if (!handler) return text;
  const { event, group, index, isAlone } = handler;
  const hooks = Object(settings.hooks);
  // Remove the largest thing that holds nothing but our handler.
  const levels = [isAlone, hooks[event].length === 1, Object.keys(hooks).length === 1];
  const emptied = levels.includes(false) ? levels.indexOf(false) : levels.length;
  const location = ['hooks', event, group, 'hooks', index].slice(0, [5, 3, 2, 1][emptied]);
  return withoutGuard(withValue(text, location, undefined), path);
}

export function obstacles({ workspace }: ProjectSite, configPath: string): string[] {
  return switchedOffIn(
    [configPath, ...projectSettingsPaths(workspace)],
    (text, path) => parseJsonConfig(text, path, true),
    (settings) => settings.disableAllHooks === true || Object(settings.env).CLAUDE_CODE_SIMPLE === '1',
  );
}
