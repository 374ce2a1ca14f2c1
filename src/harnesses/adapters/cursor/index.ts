import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { oneOf } from '../../../engine/word-lists.ts';
import { orEmptyObject, parseLenientJson, withValue } from '../../../formats/json-config.ts';
import { lineAt } from '../../../formats/lines.ts';
import { UserError } from '../../../model/errors.ts';
import type { JsonObject } from '../../../model/json.ts';
import { type Harness, PROBE_COMMAND } from '../../harness.ts';
import type { HookCommand } from '../../hook-command.ts';
import { HOOK_TIMEOUT_SECONDS, isGuardHandler, shellLine } from '../../hook-command.ts';

const ENTRIES = {
  preToolUse: { failClosed: true },
  beforeShellExecution: { failClosed: true },
  postToolUse: { matcher: 'MCP:' },
  beforeSubmitPrompt: {},
  sessionStart: {},
};
const isKnownEvent = oneOf(`
  preToolUse postToolUse postToolUseFailure beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution
  beforeReadFile afterFileEdit beforeTabFileRead afterTabFileEdit beforeSubmitPrompt afterAgentResponse afterAgentThought
  sessionStart sessionEnd subagentStart subagentStop preCompact stop workspaceOpen`);

function entriesIn(config: JsonObject): { event: string; index: number; entry: JsonObject }[] {
  return Object.entries(Object(config.hooks)).flatMap(([event, list]) =>
    [list].flat().map((entry, index) => ({ event, index, entry: Object(entry) })),
  );
}

/** One bad entry makes Cursor drop the whole file without a word, and the guard with it. */
function checked(text: string, path: string): string {
  const config = parseLenientJson(text, path);
  const refuse = (part: string, cause: string): never => {
    const line = lineAt(text, Math.max(text.indexOf(part), 0));
    throw new UserError(`${path}, line ${line}: ${cause}. Cursor ignores the whole file until that is mended.`);
  };
  for (const [event, list] of Object.entries(Object(config.hooks))) {
    if (!isKnownEvent(event) || !Array.isArray(list))
      refuse(`"${event}"`, `"${event}" is not an event with a list of hooks`);
  }
  const commentMark = /\/\/|\/\*.*\*\//.exec(JSON.stringify(config))?.[0];
  if (commentMark)
    refuse(commentMark.slice(0, 2), `Cursor takes the "${commentMark.slice(0, 2)}" in a string for a comment`);
  return text;
}

function withGuard(existing: string | undefined, path: string, hook: HookCommand): string {
  const text = orEmptyObject(existing);
  const config = parseLenientJson(text, path);
  const wanted = Object.entries(ENTRIES).map(([event, more]) => ({
    event,
    entry: { command: shellLine(hook), timeout: HOOK_TIMEOUT_SECONDS, ...more },
  }));
  const ours = entriesIn(config).filter(({ entry }) => isGuardHandler(entry));
  const isPresent = ({ event, entry }: (typeof wanted)[number]): boolean =>
    ours.some((each) => each.event === event && isDeepStrictEqual({ ...each.entry }, entry));
  const versioned = config.version === undefined ? withValue(text, ['version'], 1) : text;
  if (ours.length === wanted.length && wanted.every(isPresent)) return checked(versioned, path);
  const cleared = withoutGuard(checked(versioned, path), path);
  return checked(
    wanted.reduce((edited, { event, entry }) => withValue(edited, ['hooks', event, -1], entry), cleared),
    path,
  );
}

function withoutGuard(text: string, path: string): string {
  const entries = entriesIn(parseLenientJson(text, path));
  const ours = entries.find(({ entry }) => isGuardHandler(entry));
  if (!ours) return text;
  const isAlone = entries.filter(({ event }) => event === ours.event).length === 1;
  return withoutGuard(withValue(text, ['hooks', ours.event, ...(isAlone ? [] : [ours.index])], undefined), path);
}

export const cursor: Harness = {
  name: 'cursor',
  title: 'Cursor',
  program: 'cursor-agent',
  folder: (home) => join(home, '.cursor'),
  configPath: ({ home }) => join(home, '.cursor', 'hooks.json'),
  withGuard,
  withoutGuard,
  detect(found, { home, workspace }) {
    for (const [scope, top] of found.scopes(join(home, '.cursor'), join(workspace, '.cursor'))) {
      found.serversIn(scope, join(top, 'mcp.json'));
      found.hooks(found.json(join(top, 'hooks.json')).hooks, scope, join(top, 'hooks.json'));
      found.skills(scope, join(top, 'skills'));
      for (const path of found.filesIn(join(top, 'rules'))) found.file('instructions', scope, path);
    }
    found.pluginFolder('global', join(home, '.cursor', 'plugins', 'local'));
    found.sharedSkills({ home, workspace });
    found.instructions('project', workspace, 'AGENTS.md CLAUDE.md CLAUDE.local.md .cursorrules');
  },
  probe: (cwd) => ({ hook_event_name: 'preToolUse', tool_name: 'Shell', tool_input: { command: PROBE_COMMAND }, cwd }),
};
