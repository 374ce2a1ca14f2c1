import { isDeepStrictEqual } from 'node:util';
import { lineEndOf } from '../../../formats/lines.ts';
import { parseToml } from '../../../formats/toml.ts';
import { UserError } from '../../../model/errors.ts';
import { sha256 } from '../../../system/hash.ts';
import type { HookCommand } from '../../hook-command.ts';
import { HOOK_TIMEOUT_SECONDS, shellLine } from '../../hook-command.ts';

const EVENTS = {
  PreToolUse: 'pre_tool_use',
  PostToolUse: 'post_tool_use',
  UserPromptSubmit: 'user_prompt_submit',
  SessionStart: 'session_start',
};
const MARK = '# hol-guard';
/** One of our tables: the blank line before it, its marked header and its keys. */
const OUR_TABLE = /(?:^\r?\n)?^\ufeff?\[.*\] # hol-guard\r?\n(?:(?:hooks|trusted_hash|enabled) = .*(?:\r?\n|$))*/gm;

/** Codex hashes the keys in this order. */
function handlerFor(event: string, hook: HookCommand): object {
  // Without `onFailure`, Codex runs the tool, or shows its output, when the hook crashes or is missing.
  const failure = event.endsWith('ToolUse') ? { onFailure: 'block' } : {};
  return { command: shellLine(hook), ...failure, timeout: HOOK_TIMEOUT_SECONDS, type: 'command' };
}

/** Codex skips, in silence, a hook whose hash is not recorded under its position. */
function trustedHash(snakeEvent: string, handler: object): string {
  const identity = JSON.stringify({ event_name: snakeEvent, hooks: [{ async: false, ...handler }] });
  return `sha256:${sha256(identity)}`;
}

function hooksIn(text: string, path: string): Record<string, unknown> {
  return Object(parseToml(text, path).hooks);
}

function isCurrent(text: string, path: string, hook: HookCommand): boolean {
  const hooks = JSON.parse(JSON.stringify(hooksIn(text, path)));
  return Object.entries(EVENTS).every(([event, snakeEvent]) => {
    const handler = handlerFor(event, hook);
    const position = [hooks[event]].flat().findIndex((group) => isDeepStrictEqual(group, { hooks: [handler] }));
    const state = hooks.state?.[`${path}:${snakeEvent}:${position}:0`];
    return state?.trusted_hash === trustedHash(snakeEvent, handler) && state.enabled !== false;
  });
}

/** The hooks and their trust go into the one file, after the user's own, so that no other hook's position changes. */
export function withGuard(existing = '', path: string, hook: HookCommand): string {
  if (isCurrent(existing, path, hook)) return existing;
  const text = withoutGuard(existing, path);
  const hooks = hooksIn(text, path);
  const lines = Object.entries(EVENTS).flatMap(([event, snakeEvent]) => {
    const handler = handlerFor(event, hook);
    const fields = Object.entries(handler).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    const key = `${path}:${snakeEvent}:${[hooks[event] ?? []].flat().length}:0`;
    const trust = [
      `[hooks.state.${JSON.stringify(key)}] ${MARK}`,
      `trusted_hash = "${trustedHash(snakeEvent, handler)}"`,
    ];
    return ['', `[[hooks.${event}]] ${MARK}`, `hooks = [{ ${fields.join(', ')} }]`, '', ...trust];
  });
  const lineEnd = lineEndOf(text);
  const guarded = [text === '' || text.endsWith('\n') ? text : text + lineEnd, lines.join(lineEnd), lineEnd].join('');
  try {
    parseToml(guarded, path);
  } catch {
    throw new UserError(
      `${path} defines its hooks inline, or keeps a trust entry for a hook that is gone. Mend its [hooks] table.`,
    );
  }
  return guarded;
}

export function withoutGuard(text: string, path: string): string {
  parseToml(text, path);
  return text.replace(OUR_TABLE, '');
}
