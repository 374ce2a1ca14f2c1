import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { packedInto } from '../../scripts/packed.mjs';
import { Sandbox } from '../helpers/sandbox.ts';
import { testGuarding } from './guarding.ts';
import { installed, runIn, serve } from './programs.ts';

const CONFIG = `model = "gpt-5.5" # the one that calls tools directly
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false
apps = false

[[hooks.PreToolUse]]
hooks = [{ type = "command", command = "true" }]
`;

async function run(box, commands, prompt) {
  const requests = [];
  const url = await serve(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : { input: [] };
    requests.push(body);
    const turn = body.input.filter(({ type }) => type === 'function_call_output').length;
    const call = {
      type: 'function_call',
      call_id: `call_${turn}`,
      name: 'exec_command',
      arguments: JSON.stringify({ cmd: commands[turn] }),
    };
    const item =
      turn < commands.length
        ? call
        : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
    const events = [
      { type: 'response.created', response: { id: 'r' } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: 'r' } },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  const provider = `model_providers.mock={name="mock",base_url="${url}/v1",wire_api="responses",env_key="MOCK_KEY"}`;
  const args = ['exec', '-c', provider, '--dangerously-bypass-approvals-and-sandbox', prompt];
  const { stderr } = await runIn(box, installed('codex', '.bin/codex'), args, {
    MOCK_KEY: 'dummy',
    TMPDIR: box.path('.git'),
  });
  // A hook that fails on the prompt ends the run before any request.
  return requests.length > 0 ? JSON.stringify(requests) : stderr;
}

testGuarding('codex', { prepare: (box) => box.write({ '~/.codex/config.toml': CONFIG }), run });

test('the package installs as a Codex plugin', async () => {
  const box = new Sandbox().write({ '~/.codex/config.toml': '' });
  const codex = (...args) => runIn(box, installed('codex', '.bin/codex'), ['plugin', ...args], { TMPDIR: box.project });
  expect(await codex('marketplace', 'add', packedInto(box.path('~/plugin')))).toMatchObject({ status: 0 });
  expect(await codex('add', 'hol-guard@hol-guard')).toMatchObject({ status: 0 });
  expect(box.read('~/.codex/config.toml')).toContain('[plugins."hol-guard@hol-guard"]');
});
