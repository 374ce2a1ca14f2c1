import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { redactJsonText, redactText } from '../../app/redact.ts';
import { addCommand } from '../add-command.ts';
import type { CommonOptions } from '../common-options.ts';
import { guardFor } from '../common-options.ts';
import { print, printStream, warn } from '../output.ts';

export function addRedact(program: Command): void {
  addCommand(program, {
    usage: 'redact',
    description: 'copy standard input to standard output with secrets and personal data masked',
    examples: ['redact < app.log', 'redact --json < reply.json'],
  }).action(redact);
}

async function redact(options: CommonOptions): Promise<void> {
  const guard = guardFor(options);
  warn(guard.settingsProblem);
  if (options.json) print(JSON.stringify(redactJsonText(guard, await text(process.stdin))));
  else await printStream(redactText(guard, process.stdin.setEncoding('utf8')));
}
