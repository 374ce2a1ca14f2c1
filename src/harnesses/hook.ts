import { openSync } from 'node:fs';
import { resolve } from 'node:path';
import { platformOf } from '../paths/resolve.ts';
import { maskOutput } from '../review/output.ts';
import { failedReview, masks, noteCallRan, type Review, reviewCall } from '../review/review.ts';
import { UserError } from '../store/files.ts';
import { GuardHome } from '../store/guard-home.ts';
import { claudeCodeProtocol } from './claude-code/protocol.ts';
import { type HarnessName, harnessNamed } from './names.ts';
import { parsePayload, readPayloadText } from './payload.ts';
import { type HookEvent, type HookProtocol, type HookReply, jsonReply, SILENCE } from './protocol.ts';

const PROTOCOLS: Readonly<Record<HarnessName, () => HookProtocol>> = {
  'claude-code': () => claudeCodeProtocol,
  dsh: () => require('./dsh/protocol.ts').dshProtocol,
};

export interface HookOptions {
  readonly harness?: string;
  readonly guardHome?: string;
  readonly home?: string;
  readonly workspace?: string;
  readonly eventFile?: string;
  /** Print a record of the review in place of the harness's reply. */
  readonly json?: boolean;
  readonly probe?: boolean;
}

/** Answers one hook event. Whatever goes wrong while reviewing, the answer is a denial that says why. */
export function answerHook(
  options: HookOptions,
  readText = (): string => readPayloadText(inputOf(options)),
): HookReply {
  // Some versions of the upstream dsh plugin call themselves `gemini`.
  const harness = harnessNamed(options.harness === 'gemini' ? 'dsh' : (options.harness ?? 'claude-code'));
  const protocol = PROTOCOLS[harness]();
  const home = new GuardHome({ guardHome: options.guardHome, home: options.home });
  const reply = (review: Review, tool = 'unknown'): HookReply =>
    options.json ? asRecord(review, harness, tool) : protocol.reply(review);
  try {
    const event = protocol.read(parsePayload(readText()), process.env);
    if (event.kind !== 'before-tool') return answerSideEvent(event, home, harness);

    const { request } = event;
    const startFolder = options.workspace ?? request.startFolder ?? request.cwd;
    const located = {
      ...request,
      harness,
      cwd: absolute(request.cwd),
      startFolder: absolute(startFolder),
      isProbe: options.probe,
      keepsMasks: event.inputFor === undefined,
    };
    const review = reviewCall(home, located);
    return review.rewritten && !options.json
      ? protocol.reply(review, event.inputFor?.(review.rewritten))
      : reply(review, request.tool);
  } catch (error) {
    return reply(failedReview(home, harness, error));
  }
}

// Sessions start, and prompts arrive, far less often than tools run.
const session = (): typeof import('../review/session.ts') => require('../review/session.ts');

function answerSideEvent(
  event: Exclude<HookEvent, { kind: 'before-tool' }>,
  home: GuardHome,
  harness: HarnessName,
): HookReply {
  switch (event.kind) {
    case 'output': {
      if (event.callId) noteCallRan(home, harness, event.callId);
      const masked = maskOutput(home, { harness, source: event.source, value: event.value });
      return masked === event.value ? SILENCE : jsonReply(event.answer(masked));
    }
    case 'restore': {
      const { call } = masks().unmask(home, event.call, absolute(event.cwd));
      return call === event.call ? SILENCE : jsonReply(event.answer(call));
    }
    case 'prompt': {
      const guidance = session().guidanceFor(home, harness, event.prompt);
      return guidance === undefined ? SILENCE : jsonReply(event.answer(guidance));
    }
    case 'start':
      return PROTOCOLS[harness]().reply({ action: 'allow', notices: session().noteStart(home, harness) });
    case 'other':
      return SILENCE;
  }
}

function inputOf({ eventFile }: HookOptions): number {
  return eventFile === undefined ? 0 : openSync(eventFile, 'r');
}

function absolute(path: string): string {
  if (path.includes('\0')) throw new UserError('the payload names a folder that cannot exist');
  return platformOf(path) === 'windows' ? path : resolve(path);
}

export const POLICY_ACTIONS = { allow: 'allow', warn: 'warn', ask: 'review', deny: 'block' } as const;

function asRecord(
  { action, rule, message, receiptId, requestId, notices }: Review,
  harness: string,
  tool: string,
): HookReply {
  const record = {
    recorded: receiptId !== undefined,
    artifact_id: `${harness}:tool:${tool}`,
    artifact_name: tool,
    policy_action: POLICY_ACTIONS[action],
    receipt_id: receiptId,
    approval_request_ids: requestId && [requestId],
    rule_id: rule,
    risk_summary: message,
    notices,
  };
  return { ...jsonReply(record), exitCode: action === 'ask' || action === 'deny' ? 1 : 0 };
}
