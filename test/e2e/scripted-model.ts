import { json } from 'node:stream/consumers';
import { serve } from './programs.ts';
import { nextCall } from './script.ts';

/** A stand-in for Anthropic's Messages API on loopback, which makes the tool calls of `steps`, then says `finalText`. */
export async function scriptedModel(steps, finalText = 'Done.') {
  const requests = [];
  const url = await serve(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : {};
    requests.push(body);
    const results = toolResults(body);
    const call = body.tools?.length ? nextCall(steps, results) : undefined;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of replyEvents({ call, turn: results.length, text: finalText })) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  return {
    url,
    requests,
    results: () => toolResults(requests.findLast((body) => body.tools?.length)),
  };
}

function toolResults({ messages = [] }) {
  const blocks = messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .filter(({ type }) => type === 'tool_result');
  return blocks.map(({ content }) =>
    typeof content === 'string' ? content : content.map(({ text }) => text).join(''),
  );
}

/** How a block of content starts, and the one delta that fills it. */
function contentOf({ call, turn, text }) {
  if (!call) return { block: { type: 'text', text: '' }, delta: { type: 'text_delta', text } };
  const [name, input] = call;
  return {
    block: { type: 'tool_use', id: `call_${turn}`, name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  };
}

function replyEvents({ call, turn, text }) {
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
