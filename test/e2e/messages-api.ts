import type { ServerResponse } from 'node:http';

/** A tool's name and its input. */
export type ToolUse = readonly [name: string, input: object];

/** A turn of the model: a call, or else a text. */
interface Turn {
  readonly call?: ToolUse;
  readonly turn: number;
  readonly text: string;
}

/** Answers as Anthropic's Messages API does. */
export function sendTurn(response: ServerResponse, turn: Turn): void {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of replyEvents(turn)) response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  response.end();
}

/** How a block of content starts, and the one delta that fills it. */
function contentOf({ call, turn, text }: Turn) {
  if (!call) return { block: { type: 'text', text: '' }, delta: { type: 'text_delta', text } };
  const [name, input] = call;
  return {
    block: { type: 'tool_use', id: `call_${turn}`, name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  };
}

function replyEvents({ call, turn, text }: Turn) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const { block, delta } = contentOf({ call, turn, text });
  return [
    {
      type: 'message_start',
      message: { id: `msg_${turn}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}
