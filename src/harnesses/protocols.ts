import * as z from 'zod/mini';
import type { HarnessName } from '../catalog/index.ts';
import { anything, matching } from '../formats/schemas.ts';
import { lazy } from '../model/lazy.ts';
import { antigravityProtocol } from './adapters/antigravity/protocol.ts';
import { claudeCodeProtocol } from './adapters/claude-code/protocol.ts';
import { codexProtocol } from './adapters/codex/protocol.ts';
import { copilotProtocol } from './adapters/copilot/protocol.ts';
import { cursorProtocol } from './adapters/cursor/protocol.ts';
import { dshProtocol } from './adapters/dsh/protocol.ts';
import { geminiProtocol } from './adapters/gemini/protocol.ts';
import { hermesProtocol } from './adapters/hermes/protocol.ts';
import { openclawProtocol } from './adapters/openclaw/protocol.ts';
import { opencodeProtocol } from './adapters/opencode/protocol.ts';
import { note } from './calls/fields.ts';
import type { EventOrigin, HookProtocol } from './protocol.ts';

/** Listed apart from `HARNESSES`, so that the hook loads nothing of the installers. */
export const PROTOCOLS: Readonly<Record<HarnessName, HookProtocol>> = {
  'claude-code': claudeCodeProtocol,
  codex: codexProtocol,
  copilot: copilotProtocol,
  cursor: cursorProtocol,
  gemini: geminiProtocol,
  hermes: hermesProtocol,
  openclaw: openclawProtocol,
  opencode: opencodeProtocol,
  antigravity: antigravityProtocol,
  dsh: dshProtocol,
};

const Sender = z.object({ cursor_version: anything, hook_event_name: anything });

/** Cursor also runs Claude Code's hooks, and some versions of the upstream dsh plugin call themselves `gemini`. */
export function senderOf(named: HarnessName, payload: unknown): HarnessName {
  const sent = matching(Sender, payload);
  if (named === 'claude-code' && sent?.cursor_version !== undefined) return 'cursor';
  return named === 'gemini' && sent?.hook_event_name === 'PreToolUse' ? 'dsh' : named;
}

/** The names under which the harnesses give these two, in every kind of event. */
const Origin = lazy(() => z.object({ session_id: note, sessionId: note, conversation_id: note, cwd: note }));

export function originOfEvent(payload: unknown): EventOrigin {
  const sent = matching(Origin(), payload);
  return { session: sent?.conversation_id ?? sent?.session_id ?? sent?.sessionId, cwd: sent?.cwd };
}
