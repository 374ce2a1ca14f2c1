import { openSync } from 'node:fs';
import { resolve } from 'node:path';
import { platformOf } from '../paths/resolve.ts';
import { failedReview, noteCallRan, type Review, reviewCall } from '../review/review.ts';
import { UserError } from '../store/files.ts';
import { GuardHome } from '../store/guard-home.ts';
import { claudeCodeProtocol } from './claude-code/protocol.ts';
import { type HarnessName, harnessNamed } from './names.ts';
import { parsePayload, readPayloadText } from './payload.ts';
import { type HookProtocol, type HookReply, SILENCE } from './protocol.ts';

const PROTOCOLS: Readonly<Record<HarnessName, HookProtocol>> = { 'claude-code': claudeCodeProtocol };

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
  const harness = harnessNamed(options.harness ?? 'claude-code');
  const protocol = PROTOCOLS[harness];
  const home = new GuardHome(options);
  const reply = (review: Review, tool = 'unknown'): HookReply =>
    options.json ? asRecord(review, harness, tool) : protocol.reply(review);
  try {
    const event = protocol.read(parsePayload(readText()), process.env);
    if (event.kind === 'other') return SILENCE;
    if (event.kind === 'after-tool')
      return protocol.reply({ action: 'allow', notices: noteCallRan(home, event.callId) });

    const { request } = event;
    const startFolder = options.workspace ?? request.startFolder ?? request.cwd;
    const located = {
      ...request,
      harness,
      cwd: absolute(request.cwd),
      startFolder: absolute(startFolder),
      isProbe: options.probe,
    };
    return reply(reviewCall(home, located), request.tool);
  } catch (error) {
    return reply(failedReview(home, harness, error));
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

function asRecord({ action, rule, message, receiptId, notices }: Review, harness: string, tool: string): HookReply {
  const record = {
    recorded: receiptId !== undefined,
    artifact_id: `${harness}:tool:${tool}`,
    artifact_name: tool,
    policy_action: POLICY_ACTIONS[action],
    receipt_id: receiptId,
    rule_id: rule,
    risk_summary: message,
    notices,
  };
  return { ...SILENCE, stdout: `${JSON.stringify(record)}\n`, exitCode: action === 'ask' || action === 'deny' ? 1 : 0 };
}
