import { resolve } from 'node:path';
import { testGuarding } from './guarding.ts';
import { installed, runIn } from './programs.ts';
import { scriptedChatModel } from './scripted-chat-model.ts';

async function run(box, commands, prompt, more) {
  const model = await scriptedChatModel(
    commands.map((command) => ['bash', { command, description: 'A step', ...more }]),
  );
  await runIn(box, installed('copilot', '.bin/copilot'), ['-p', prompt, '--allow-all'], {
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_MODEL: 'gpt-4.1',
    COPILOT_AUTO_UPDATE: 'false',
    // It unpacks itself there on first use.
    XDG_CACHE_HOME: resolve('.e2e/copilot/cache'),
  });
  return JSON.stringify(model.requests);
}

testGuarding('copilot', { run, background: { mode: 'async' } });
