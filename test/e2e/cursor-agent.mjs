// Runs one prompt through Cursor's SDK.
import { createRequire } from 'node:module';

const [sdkFolder, prompt] = process.argv.slice(2);
const { Agent } = createRequire(`${sdkFolder}/`)('@cursor/sdk');
const agent = await Agent.create({
  apiKey: 'dummy',
  model: { id: 'mock' },
  local: { cwd: process.cwd(), settingSources: ['user', 'project'] },
});
const run = await agent.send(prompt);
console.log(JSON.stringify(await run.wait()));
process.exit(0);
