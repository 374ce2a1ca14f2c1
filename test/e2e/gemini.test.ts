import { json } from 'node:stream/consumers';
import { testGuarding } from './guarding.ts';
import { installed, runIn, serve } from './programs.ts';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  model: { disableLoopDetection: true },
};

async function run(box, commands, prompt, more) {
  const requests = [];
  const url = await serve(async (request, response) => {
    const body = await json(request);
    requests.push(body);
    const turn = body.contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse).length;
    const part =
      turn < commands.length
        ? { functionCall: { name: 'run_shell_command', args: { command: commands[turn], ...more } } }
        : { text: 'Done.' };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const candidate = { content: { role: 'model', parts: [part] }, finishReason: 'STOP' };
    response.end(`data: ${JSON.stringify({ candidates: [candidate] })}\n\n`);
  });
  const env = {
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GEMINI_CLI_NO_RELAUNCH: 'true',
  };
  const { stdout, stderr } = await runIn(
    box,
    installed('gemini', '.bin/gemini'),
    ['-m', 'gemini-2.5-flash', '-p', prompt, '--yolo'],
    env,
  );
  // A hook that fails on the prompt ends the run before any request.
  return requests.length > 0 ? JSON.stringify(requests) : stdout + stderr;
}

testGuarding('gemini', {
  prepare: (box) => box.write({ '~/.gemini/settings.json': SETTINGS }),
  run,
  background: { is_background: true },
});
