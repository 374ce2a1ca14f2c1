import { json } from 'node:stream/consumers';
import { serve } from './programs.ts';

/**
 * A stand-in for Anthropic's Messages API on loopback. Each step is `[tool, input]`, or a function from the tool
 * results so far to that. After the last step the model says `finalText`.
 */
export async function scriptedModel(steps, finalText = 'Done.') {
  const requests = [];
  const url = await serve(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : {};
    requests.push(body);
    const results = toolResults(body);
    const step = body.tools?.length ? steps[results.length] : undefined;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of reply(typeof step === 'function' ? step(results) : step, results.length, finalText)) {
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

function reply(step, turn, text) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const block = step ? { type: 'tool_use', id: `call_${turn}`, name: step[0], input: {} } : { type: 'text', text: '' };
  const delta = step
    ? { type: 'input_json_delta', partial_json: JSON.stringify(step[1]) }
    : { type: 'text_delta', text };
  return [
    {
      type: 'message_start',
      message: { id: `msg_${turn}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}
