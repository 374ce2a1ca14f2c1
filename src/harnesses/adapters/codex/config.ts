import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { lineEndOf, withFinalLineEnd } from '../../../formats/lines.ts';
import { anything, jsonObject, matching } from '../../../formats/schemas.ts';
import { parseToml } from '../../../formats/toml.ts';
import { tomlValue, withoutMarkedTables } from '../../../formats/toml-edit.ts';
import { attempt, UserError } from '../../../model/errors.ts';
import type { JsonObject } from '../../../model/json.ts';
import { sha256 } from '../../../system/hash.ts';
import { HOOK_TIMEOUT_SECONDS, type HookCommand, shellLine } from '../../hook-command.ts';

/** Each event, with its name in Codex's trust entries. */
const EVENTS = {
  PreToolUse: 'pre_tool_use',
  PostToolUse: 'post_tool_use',
  UserPromptSubmit: 'user_prompt_submit',
  SessionStart: 'session_start',
};
const OWN_TABLES = { mark: '# hol-guard', keys: ['hooks', 'trusted_hash', 'enabled'] };

const Trust = z.object({ trusted_hash: z.string(), enabled: anything });

type Handler = Readonly<Record<string, string | number>>;

/** Codex hashes the keys in this order. */
function handlerFor(event: string, hook: HookCommand): Handler {
  // Without `onFailure`, Codex runs the tool, or shows its output, when the hook crashes or is missing.
  const failure: Handler = event.endsWith('ToolUse') ? { onFailure: 'block' } : {};
  return { command: shellLine(hook), ...failure, timeout: HOOK_TIMEOUT_SECONDS, type: 'command' };
}

/** Codex skips, in silence, a hook whose hash is not recorded under its position. */
function trustedHash(trustName: string, handler: Handler): string {
  const identity = JSON.stringify({ event_name: trustName, hooks: [{ async: false, ...handler }] });
  return `sha256:${sha256(identity)}`;
}

/** The key of the trust entry for the first handler of a group. */
function trustKey(path: string, trustName: string, group: number): string {
  return `${path}:${trustName}:${group}:0`;
}

function hooksIn(text: string, path: string): JsonObject {
  return matching(jsonObject, parseToml(text, path).hooks) ?? {};
}

function groupsOf(hooks: JsonObject, event: string): unknown[] {
  return [hooks[event] ?? []].flat();
}

function isCurrent(hooks: JsonObject, path: string, hook: HookCommand): boolean {
  const trusted = matching(jsonObject, hooks.state);
  return Object.entries(EVENTS).every(([event, trustName]) => {
    const handler = handlerFor(event, hook);
    const group = groupsOf(hooks, event).findIndex((each) =>
      isDeepStrictEqual(structuredClone(each), { hooks: [handler] }),
    );
    const trust = matching(Trust, trusted?.[trustKey(path, trustName, group)]);
    return trust?.trusted_hash === trustedHash(trustName, handler) && trust.enabled !== false;
  });
}

/** The hooks and their trust go into the one file, after the user's own, so that no other hook's position changes. */
export function withGuard(existing = '', path: string, hook: HookCommand): string {
  if (isCurrent(hooksIn(existing, path), path, hook)) return existing;
  const text = withoutGuard(existing, path);
  const hooks = hooksIn(text, path);
  const lines = Object.entries(EVENTS).flatMap(([event, trustName]) => {
    const handler = handlerFor(event, hook);
    const fields = Object.entries(handler).map(([key, value]) => `${key} = ${tomlValue(value)}`);
    const key = trustKey(path, trustName, groupsOf(hooks, event).length);
    return [
      '',
      `[[hooks.${event}]] ${OWN_TABLES.mark}`,
      `hooks = [{ ${fields.join(', ')} }]`,
      '',
      `[hooks.state.${tomlValue(key)}] ${OWN_TABLES.mark}`,
      `trusted_hash = ${tomlValue(trustedHash(trustName, handler))}`,
    ];
  });
  const lineEnd = lineEndOf(text);
  const guarded = withFinalLineEnd(text) + lines.map((line) => line + lineEnd).join('');
  if (attempt(() => parseToml(guarded, path))) return guarded;
  throw new UserError(
    `${path} defines its hooks inline, or keeps a trust entry for a hook that is gone. Mend its [hooks] table.`,
  );
}

export function withoutGuard(text: string, path: string): string {
  // This names the file and line of any error.
  parseToml(text, path);
  return withoutMarkedTables(text, OWN_TABLES);
}
