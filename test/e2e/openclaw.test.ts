import { dirname } from 'node:path';
import { testGuarding } from './guarding.ts';
import { installed, newerNode, runIn } from './programs.ts';
import { scriptedChatModel } from './scripted-chat-model.ts';

const NODE = newerNode();
let sessions = 0;

/** In JSON5, as people write it. The model's address comes from the environment. */
function prepare(box) {
  box.write({
    '~/.openclaw/openclaw.json': `// Settings
{
  models: { providers: { mock: { baseUrl: '\${MOCK_URL}', apiKey: 'dummy', api: 'openai-completions', models: [{ id: 'm', name: 'm' }] } } },
  agents: { defaults: { workspace: ${JSON.stringify(box.project)}, skipBootstrap: true, model: { primary: 'mock/m' } } },
  update: { checkOnStart: false },
}
`,
  });
}

async function run(box, commands, prompt, more) {
  const model = await scriptedChatModel(commands.map((command) => ['exec', { command, ...more }]));
  const args = [
    installed('openclaw', '.bin/openclaw'),
    'agent',
    '--local',
    '--agent',
    'main',
    '--session-id',
    `run-${sessions++}`,
    '--message',
    prompt,
  ];
  const { stderr } = await runIn(box, NODE, args, {
    MOCK_URL: `${model.url}/v1`,
    PATH: `${dirname(NODE)}:/usr/bin:/bin`,
  });
  if (model.requests.length === 0) throw new Error(stderr);
  return JSON.stringify(model.requests);
}

// With no approval client connected, OpenClaw gives the model a refusal in its own words.
testGuarding('openclaw', { prepare, run, namesRequest: false, background: { background: true } });
