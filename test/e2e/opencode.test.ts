import { testGuarding } from './guarding.ts';
import { installed, runIn } from './programs.ts';
import { scriptedChatModel } from './scripted-chat-model.ts';

/** Without these, OpenCode spends a minute and a half trying to install its plugin library. */
function prepare(box) {
  const dependencies = { '@opencode-ai/plugin': '1.19.5' };
  box.write({
    '~/.config/opencode/node_modules/.keep': '',
    '~/.config/opencode/package.json': { dependencies },
    '~/.config/opencode/package-lock.json': { packages: { '': { dependencies } } },
  });
}

async function run(box, commands, prompt) {
  const model = await scriptedChatModel(commands.map((command) => ['bash', { command, description: 'A step' }]));
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    models: { m: { tool_call: true } },
    options: { baseURL: `${model.url}/v1`, apiKey: 'dummy' },
  };
  const config = {
    model: 'mock/m',
    small_model: 'mock/m',
    enabled_providers: ['mock'],
    share: 'disabled',
    permission: 'allow',
    provider: { mock },
  };
  const env = {
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    PWD: box.project,
  };
  await runIn(box, installed('opencode', `opencode-linux-${process.arch}/bin/opencode`), ['run', prompt], env);
  return JSON.stringify(model.requests);
}

testGuarding('opencode', { prepare, run });
