// Runs one prompt through Cursor's SDK. Arguments: the SDK's folder, and the prompt.
import { createRequire } from 'node:module';

const { Agent } = createRequire(`${process.argv[2]}/`)('@cursor/sdk');
const agent = await Agent.create({
  apiKey: 'dummy',
  model: { id: 'mock' },
  local: { cwd: process.cwd(), settingSources: ['user', 'project'] },
});
console.log(JSON.stringify(await (await agent.send(process.argv[3])).wait()));
process.exit(0);
