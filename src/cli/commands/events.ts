import { type Command, Option } from 'commander';
import { EVENT_NAMES } from '../../model/records.ts';
import { addCommand, indexOf } from '../common.ts';
import { type CommonOptions, homeOf } from '../common-options.ts';
import { parseLimit } from '../option-values.ts';
import { localTime, print, printJson, printTable } from '../output.ts';

const DEFAULT_LIMIT = 100;

export function addEvents(program: Command): void {
  addCommand(program, 'events', 'list what the audit logs record, newest first', [
    'events',
    'events --name redaction --json',
  ])
    .addOption(new Option('--name <name>', 'only these events').choices(EVENT_NAMES))
    .option('--limit <count>', 'at most this many', parseLimit, DEFAULT_LIMIT)
    .action(listEvents);
}

function listEvents(options: CommonOptions & { readonly name?: string; readonly limit: number }): void {
  const events = indexOf(homeOf(options)).events(options.name, options.limit);
  if (options.json) {
    const items = events.map(({ id, name, time, harness, details }) => ({
      event_id: id,
      event_name: name,
      occurred_at: time,
      payload: { harness, ...details },
    }));
    printJson({ items });
  } else if (events.length === 0) {
    print('No events yet.');
  } else {
    printTable(
      ['Time', 'Event', 'Harness', 'Details'],
      events.map(({ time, name, harness, details }) => [localTime(time), name, harness, JSON.stringify(details)]),
    );
  }
}
