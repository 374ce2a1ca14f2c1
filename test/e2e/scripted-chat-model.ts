import { json } from 'node:stream/consumers';
import { serve } from './programs.ts';

/**
 * A stand-in for OpenAI's chat completions on loopback. Each step is `[tool, input]`, or a function from the tool
 * results so far to that. With every reply the model says `text`, three characters to a delta. A conversation that
 * holds `SUBTASK` follows `subtaskSteps`.
 */
export async function scriptedChatModel(steps, { text = 'Done.', subtaskSteps = [] } = {}) {
  const requests = [];
  const url = await serve(async (request, response) => {
    const body = await json(request);
    requests.push(body);
    const results = toolResults(body);
    const step = body.tools?.length ? (isSubtask(body) ? subtaskSteps : steps)[results.length] : undefined;
    const send = (delta, finish = null) =>
      response.write(`data: ${JSON.stringify({ id: 'c', choices: [{ index: 0, delta, finish_reason: finish }] })}\n\n`);

    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const content of text.match(/.{1,3}/gs)) send({ role: 'assistant', content });
    if (step) {
      const [name, input] = typeof step === 'function' ? step(results) : step;
      send({
        tool_calls: [
          {
            index: 0,
            id: `call_${results.length}`,
            type: 'function',
            function: { name, arguments: JSON.stringify(input) },
          },
        ],
      });
    }
    send({}, step ? 'tool_calls' : 'stop');
    response.end('data: [DONE]\n\n');
  });
  const resultsOf = (subtask) =>
    toolResults(requests.findLast((body) => body.tools?.length && isSubtask(body) === subtask) ?? {});
  return {
    url,
    requests,
    results: () => resultsOf(false),
    subtaskResults: () => resultsOf(true),
  };
}

function isSubtask({ messages }) {
  return messages.some(({ role, content }) => role === 'user' && JSON.stringify(content).includes('SUBTASK'));
}

function toolResults({ messages = [] }) {
  return messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
}
