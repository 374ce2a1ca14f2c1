import { type Command, Option } from 'commander';
import { eventJson } from '../../app/python-json/reviews.ts';
import { listEvents } from '../../app/receipts.ts';
import { EVENT_NAMES } from '../../model/records.ts';
import type { EventEntry } from '../../model/search.ts';
import { addCommand } from '../add-command.ts';
import type { CommonOptions } from '../common-options.ts';
import { guardFor } from '../common-options.ts';
import { parseLimit } from '../option-values.ts';
import { localTime, print, printJson, printTable } from '../output.ts';

const DEFAULT_LIMIT = 100;

export function addEvents(program: Command): void {
  addCommand(program, {
    usage: 'events',
    description: 'list what the audit logs record, newest first',
    examples: ['events', 'events --name redaction --json'],
  })
    .addOption(new Option('--name <name>', 'only these events').choices(EVENT_NAMES))
    .option('--limit <count>', 'at most this many', parseLimit, DEFAULT_LIMIT)
    .action(list);
}

async function list(options: CommonOptions & { readonly name?: string; readonly limit: number }): Promise<void> {
  const events = await listEvents(guardFor(options), options.name, options.limit);
  const row = ({ time, name, harness, details }: EventEntry): string[] => [
    localTime(time),
    name,
    harness,
    JSON.stringify(details),
  ];
  if (options.json) printJson({ items: events.map(eventJson) });
  else if (events.length === 0) print('No events yet.');
  else printTable(['Time', 'Event', 'Harness', 'Details'], events.map(row));
}
