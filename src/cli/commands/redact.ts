import { StringDecoder } from 'node:string_decoder';
import type { Command } from 'commander';
import { redactJson } from '../../engine/redact/json.ts';
import { RedactionStream } from '../../engine/redact/stream.ts';
import { parseIfJson } from '../../formats/json.ts';
import { writeAll } from '../../hook/stdio.ts';
import { UserError } from '../../model/errors.ts';
import { loadSettings } from '../../store/settings/load.ts';
import { addCommand } from '../common.ts';
import { type CommonOptions, homeOf } from '../common-options.ts';
import { print, warn } from '../output.ts';

export function addRedact(program: Command): void {
  addCommand(program, 'redact', 'copy standard input to standard output with secrets and personal data masked', [
    'redact < app.log',
    'redact --json < reply.json',
  ]).action(redact);
}

async function redact(options: CommonOptions): Promise<void> {
  const home = homeOf(options);
  const { problem } = loadSettings(home);
  if (problem) warn(problem);
  const stream = new RedactionStream(home.redactor);
  const decoder = new StringDecoder('utf8');
  let json = '';
  for await (const bytes of process.stdin) {
    const text = decoder.write(bytes);
    if (text.includes('\0'))
      throw new UserError('The input is binary or UTF-16, in which secrets cannot be found. Convert it to UTF-8 text.');
    if (options.json) json += text;
    else writeAll(1, stream.write(text));
  }
  if (options.json) print(JSON.stringify(redactJson(home.redactor, parsed(json))));
  else writeAll(1, stream.write(decoder.end()) + stream.end());
}

function parsed(text: string): unknown {
  const value = parseIfJson(text);
  if (value === undefined) throw new UserError('The input is not one JSON value. Leave out --json to mask it as text.');
  return value;
}
