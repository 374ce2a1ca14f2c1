import { resolve } from 'node:path';
import { type HarnessName, harnessNamed } from '../catalog/index.ts';
import { platformOf } from '../engine/paths/resolve.ts';
import { antigravityProtocol } from '../harnesses/adapters/antigravity/protocol.ts';
import { claudeCodeProtocol } from '../harnesses/adapters/claude-code/protocol.ts';
import { codexProtocol } from '../harnesses/adapters/codex/protocol.ts';
import { copilotProtocol } from '../harnesses/adapters/copilot/protocol.ts';
import { cursorProtocol } from '../harnesses/adapters/cursor/protocol.ts';
import { dshProtocol } from '../harnesses/adapters/dsh/protocol.ts';
import { geminiProtocol } from '../harnesses/adapters/gemini/protocol.ts';
import { hermesProtocol } from '../harnesses/adapters/hermes/protocol.ts';
import { openclawProtocol } from '../harnesses/adapters/openclaw/protocol.ts';
import { opencodeProtocol } from '../harnesses/adapters/opencode/protocol.ts';
import { parsePayload } from '../harnesses/payload.ts';
import { type HookEvent, type HookProtocol, type HookReply, jsonReply, SILENCE } from '../harnesses/protocol.ts';
import { UserError } from '../model/errors.ts';
import type { JsonObject } from '../model/json.ts';
import type { Review } from '../model/review.ts';
import { GuardHome } from '../store/guard-home.ts';
import { leaveNote, readNote, takeNote } from '../store/notes.ts';
import { asRecord } from './hook-record.ts';
import { failedReview } from './review/failure.ts';
import { unmask } from './review/masks.ts';
import { maskOutput } from './review/output.ts';
import { noteCallRan, reviewCall } from './review/review.ts';
import { guidanceFor, noteStart } from './review/session.ts';
import { asSideWork } from './review/side-work.ts';

const PROTOCOLS: Readonly<Record<HarnessName, HookProtocol>> = {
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

export interface HookOptions {
  readonly harness?: string;
  readonly guardHome?: string;
  readonly home?: string;
  readonly workspace?: string;
  /** Print a record of the review in place of the harness's reply. */
  readonly json?: boolean;
  readonly probe?: boolean;
}

/** Answers one hook event. Whatever goes wrong while reviewing, the answer is a denial that says why. */
export function answerHook(options: HookOptions, readText: () => string): HookReply {
  let harness = harnessNamed(options.harness ?? 'claude-code');
  const home = new GuardHome({ guardHome: options.guardHome, home: options.home });
  const reply = (review: Review, tool = 'unknown', input?: object): HookReply =>
    options.json ? asRecord(review, harness, home.sanitize(tool)) : PROTOCOLS[harness].reply(review, input);
  const pass = (): HookReply => reply({ action: 'allow', notices: [] });
  try {
    const payload = parsePayload(readText());
    const named = harness;
    harness = senderOf(named, Object(payload));
    // With its own hook installed too, Cursor would have each call reviewed twice.
    if (named === 'claude-code' && harness === 'cursor' && home.record()?.installations.cursor) return pass();
    const event = PROTOCOLS[harness].read(payload, process.env);
    if (event.kind !== 'before-tool') return answerSideEvent(event, home, harness);
    if (event.repeats && takeNote(home, 'passed', event.repeats) !== undefined) return pass();

    const { request, repeatedAs } = event;
    const noted = event.usesNotedStart ? readNote(home, 'started', request.session ?? '') : undefined;
    const review = reviewCall(home, {
      ...request,
      harness,
      cwd: absolute(request.cwd),
      startFolder: absolute(options.workspace ?? noted ?? request.startFolder ?? request.cwd),
      isProbe: options.probe || request.isProbe,
      keepsMasks: event.inputFor === undefined,
    });
    if (repeatedAs && review.action !== 'deny')
      asSideWork('note the call', () => leaveNote(home, 'passed', repeatedAs));
    return reply(review, request.tool, review.rewritten && event.inputFor?.(review.rewritten));
  } catch (error) {
    return reply(failedReview(home, harness, error));
  }
}

/** Cursor also runs Claude Code's hooks, and some versions of the upstream dsh plugin call themselves `gemini`. */
function senderOf(named: HarnessName, payload: JsonObject): HarnessName {
  if (named === 'claude-code' && 'cursor_version' in payload) return 'cursor';
  return named === 'gemini' && payload.hook_event_name === 'PreToolUse' ? 'dsh' : named;
}

function answerSideEvent(
  event: Exclude<HookEvent, { kind: 'before-tool' }>,
  home: GuardHome,
  harness: HarnessName,
): HookReply {
  switch (event.kind) {
    case 'output': {
      if (event.callId) noteCallRan(home, harness, event.callId);
      const masked = maskOutput(home, {
        harness,
        source: event.source,
        value: event.value,
        arrivesAsError: event.arrivesAsError,
      });
      return masked === event.value ? SILENCE : jsonReply(event.answer(masked));
    }
    case 'restore': {
      const { call } = unmask(home, event.call, absolute(event.cwd));
      return call === event.call ? SILENCE : jsonReply(event.answer(call));
    }
    case 'prompt': {
      const guidance = guidanceFor(home, harness, event.prompt);
      return guidance === undefined ? SILENCE : jsonReply(event.answer(guidance));
    }
    case 'start': {
      const { session: id, cwd } = event;
      const unnoted = id && cwd ? asSideWork('note the workspace', () => leaveNote(home, 'started', id, cwd)) : [];
      return PROTOCOLS[harness].reply({
        action: 'allow',
        notices: [...noteStart(home, harness), ...unnoted],
      });
    }
    case 'other':
      return SILENCE;
  }
}

function absolute(path: string): string {
  if (path.includes('\0')) throw new UserError('the payload names a folder that cannot exist');
  return platformOf(path) === 'windows' ? path : resolve(path);
}
