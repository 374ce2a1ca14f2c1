import { resolve } from 'node:path';
import { compare, heading, milliseconds, row } from './measure.ts';
import { ORDINARY_COMMAND, type Sandbox } from './sandbox.ts';

const ROUNDS = 15;

export function benchCommands(sandbox: Sandbox): void {
  const subjects = {
    status: sandbox.cli('status'),
    receipts: sandbox.cli('receipts'),
    'command test': sandbox.cli('command', 'test', ORDINARY_COMMAND),
    detect: sandbox.cli('detect'),
    'scan of one skill': sandbox.cli('scan', resolve('skills/hol-guard')),
    'redact, one line': { ...sandbox.cli('redact'), input: 'Write to dev@corp.io\n' },
  };
  heading('Command line, small inputs');
  for (const [name, time] of Object.entries(compare(subjects, ROUNDS))) row(name, milliseconds(time));
}
