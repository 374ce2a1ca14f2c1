import * as z from 'zod/mini';
import { anything, jsonObject } from '../../formats/schemas.ts';
import type { Caller } from '../../model/caller.ts';
import type { JsonObject } from '../../model/json.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import { type HookEvent, type HookProtocol, jsonReply, noticeLines } from '../protocol.ts';
import { checked, fields, flag, note, optionalText, text, unknownEvent, workingFolder } from './fields.ts';

const CALL_FIELDS = { tool_name: text, session_id: optionalText, tool_call_id: optionalText };

const eventFields = fields({ hook_event_name: optionalText });
const promptFields = fields({ user_message: anything });
const resultFields = fields({ ...CALL_FIELDS, result: anything });
const toolFields = fields({
  ...CALL_FIELDS,
  args: z.nullish(jsonObject),
  /** The same as `args`, as Hermes's shell hooks name it. */
  tool_input: anything,
  tool_kind: note,
  subagent_id: note,
  cwd: optionalText,
  /** What the harness can do for this call. */
  can_ask: flag,
  masks_output: flag,
});
const shellFields = fields({ workdir: optionalText });

/** Turns a tool's input into a call; undefined for a tool that needs no review. `toolKind` tells apart tools of one name. */
type CallReader = (tool: string, input: JsonObject, toolKind: string | undefined) => ToolCall | undefined;

/** The protocol of the small plugins that we install, which only forward. Its names are those of Hermes. */
export function forwardedProtocol(callOf: CallReader): HookProtocol {
  return {
    read(payload, caller) {
      switch (eventFields(payload).hook_event_name ?? 'pre_tool_call') {
        case 'start':
          return { kind: 'start' };
        case 'pre_llm_call':
          return {
            kind: 'prompt',
            prompt: String(promptFields(payload).user_message ?? ''),
            answer: (context) => ({ context }),
          };
        case 'pre_tool_call':
          return beforeTool(payload, caller, callOf);
        case 'transform_tool_result': {
          const sent = resultFields(payload);
          return {
            kind: 'output',
            source: sent.tool_name,
            value: sent.result,
            callId: callIdOf(sent),
            answer: (result) => ({ result }),
          };
        }
        default:
          throw unknownEvent();
      }
    },

    reply({ action, message, requestId, notices }) {
      const stderr = noticeLines(notices);
      if (action !== 'deny' && action !== 'ask') return { ...jsonReply({}), stderr };
      // Despite its name, `approve` requests an approval. Hermes remembers an "always" by `rule_key`, which would
      // otherwise be the tool's name.
      return {
        ...jsonReply({ action: action === 'deny' ? 'block' : 'approve', message, rule_key: requestId }),
        stderr,
      };
    },
  };
}

function callIdOf({
  session_id: session,
  tool_call_id: id,
}: {
  session_id?: string;
  tool_call_id?: string;
}): string | undefined {
  return id && `${session}-${id}`;
}

function beforeTool(payload: unknown, caller: Caller, callOf: CallReader): HookEvent {
  const sent = toolFields(payload);
  const input = checked(jsonObject, sent.args ?? sent.tool_input, ['args']);
  const call = callOf(sent.tool_name, input, sent.tool_kind);
  if (!call) return { kind: 'other' };
  const startFolder = sent.cwd ?? caller.cwd;
  return {
    kind: 'before-tool',
    request: {
      tool: sent.tool_name,
      call,
      cwd: call.kind === 'shell' ? workingFolder(caller, startFolder, shellFields(input).workdir) : startFolder,
      startFolder,
      session: sent.session_id,
      subagent: sent.subagent_id ? { id: sent.subagent_id } : undefined,
      callId: callIdOf(sent),
      masksOutput: sent.masks_output,
      cannotAsk: !sent.can_ask,
    },
  };
}
