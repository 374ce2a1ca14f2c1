import { resolve } from 'node:path';
import { type HarnessName, harnessNamed } from '../catalog/index.ts';
import { platformOf } from '../engine/paths/resolve.ts';
import { type HookEvent, type HookReply, jsonReply, SILENCE } from '../harnesses/protocol.ts';
import { PROTOCOLS, senderOf } from '../harnesses/protocols.ts';
import { UserError } from '../model/errors.ts';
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
export function answerHook(options: HookOptions, readPayload: () => unknown): HookReply {
  let harness = harnessNamed(options.harness ?? 'claude-code');
  const home = new GuardHome({ guardHome: options.guardHome, home: options.home });
  const reply = (review: Review, tool = 'unknown', input?: object): HookReply =>
    options.json ? asRecord(review, harness, home.sanitize(tool)) : PROTOCOLS[harness].reply(review, input);
  const pass = (): HookReply => reply({ action: 'allow', notices: [] });
  try {
    const payload = readPayload();
    const named = harness;
    harness = senderOf(named, payload);
    // With its own hook installed too, Cursor would have each call reviewed twice.
    if (named === 'claude-code' && harness === 'cursor' && home.record()?.installations.cursor) return pass();
    const event = PROTOCOLS[harness].read(payload, { cwd: process.cwd(), env: process.env });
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
