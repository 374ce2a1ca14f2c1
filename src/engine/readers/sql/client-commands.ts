import type { Invocation } from '../../interpreter/invocation.ts';
import { asLine, literal, unknown, type Value } from '../../interpreter/value.ts';
import { withHome } from '../../paths/tilde.ts';
import { byEachName } from '../../word-lists.ts';
import type { SqlDialect } from './dialects.ts';
import type { ClientCommand } from './tokens.ts';

/** What a client's commands act on. */
export interface Client {
  readonly invocation: Invocation;
  readonly dialect: SqlDialect;
  changesData: boolean;
  read(sql: string): void;
  readQuery(query: Value): void;
  readFile(file: Value): void;
  runLastResult(): void;
  destroy(how: string): void;
  restoreOver(file: Value): void;
  open(file: Value): void;
  use(database: string | undefined): void;
  connect(words: readonly string[]): void;
}

type CommandReader = (client: Client, rest: string) => void;

const ARGUMENT = /'([^']*)'|"([^"]*)"|(\S+)/g;
const BACKTICK_COMMAND = /`([^`]*)`/g;
/** The options of `\g`, which come before its file. */
const FORMAT_OPTIONS = /^\([^)]*\)\s*/;
/** `\copy` takes a file's name without quotes too. */
const BARE_COPY_FILE = /\b(to|from) (?!program\b|p?std(?:in|out)\b)([^\s'()]+)(?![^(]{0,200}\))/i;
const NOT_A_FILE = /^(?:off|out|stdout|stderr)$/i;
/** sqlite3 takes any start of a command's name that is this long, with its dot. */
const MIN_ABBREVIATION = 3;

function argumentsIn(rest: string): string[] {
  const all = [...rest.matchAll(ARGUMENT)].map((match) => match[1] ?? match[2] ?? match[3] ?? '');
  return all.filter((argument) => !argument.startsWith('-'));
}

function fileNamed({ invocation }: Client, name: string | undefined): Value {
  return literal(withHome(name ?? '', invocation.machine.home));
}

/** The command of `|command`, which may be quoted as a whole. */
function pipeIn(rest: string): string | undefined {
  const text = rest.startsWith('|') ? rest : argumentsIn(rest)[0];
  return text?.startsWith('|') ? text.slice(1) : undefined;
}

const runsShell: CommandReader = ({ invocation }, rest) => invocation.shell(literal(rest));

/** sqlite3 takes the quotes off each word, and puts them back only around one that holds a blank. */
const runsWords: CommandReader = (client, rest) => {
  const [only, second] = rest.match(ARGUMENT) ?? [];
  runsShell(client, only && !second ? (argumentsIn(rest)[0] ?? rest) : rest);
};

const runsFile: CommandReader = (client, rest) => {
  const command = pipeIn(rest);
  if (command === undefined) client.readFile(fileNamed(client, argumentsIn(rest)[0]));
  else client.readQuery(client.invocation.capture((launch) => client.invocation.shell(literal(command), launch)));
};

function sendsOutput(mode: 'replace' | 'append'): CommandReader {
  return (client, written) => {
    const rest = written.replace(FORMAT_OPTIONS, '');
    const command = pipeIn(rest);
    const [file = 'off'] = argumentsIn(rest);
    if (command !== undefined) client.invocation.shell(literal(command), { stdin: asLine(unknown()) });
    else if (!NOT_A_FILE.test(file)) client.invocation.write(fileNamed(client, file), unknown(), mode);
  };
}

/** The copy is a database, so it takes the place of any that has the name. */
const backsUp: CommandReader = (client, rest) => {
  const file = fileNamed(client, argumentsIn(rest).at(-1));
  client.invocation.write(file);
  client.restoreOver(file);
};

const connects: CommandReader = (client, rest) => client.connect(argumentsIn(rest));

const COMMANDS = byEachName<CommandReader>({
  '\\! system host hos ! !! !system pager \\P': runsShell,
  '.shell .system': runsWords,
  '\\i \\ir \\include \\include_relative \\. source .read :r @ @@ start !source !load': runsFile,
  '\\o \\out \\g \\gx \\w \\write .output .once :out :error spool !spool': sendsOutput('replace'),
  'tee \\T capture .log': sendsOutput('append'),
  '.backup .save': backsUp,
  '.restore': (client) => client.destroy('a restore over the database'),
  '.open': (client, rest) => {
    client.open(fileNamed(client, argumentsIn(rest)[0] ?? ':memory:'));
    if (/(?:^| )--?new\b/.test(rest)) client.destroy('a new database in its place');
  },
  '.import': (client, rest) => {
    const command = pipeIn(rest);
    if (command !== undefined) runsShell(client, command);
    client.changesData = true;
  },
  '\\copy': (client, rest) => client.read(`copy ${rest.replace(BARE_COPY_FILE, "$1 '$2'")}`),
  '\\gexec': (client) => client.runLastResult(),
  'use \\u': (client, rest) => client.use(argumentsIn(rest)[0]?.replaceAll('`', '')),
  '\\c \\connect \\r connect conn :connect !connect': connects,
});

/** Reports what one of a client's own commands does. */
export function readClientCommand(client: Client, { name, rest }: ClientCommand): void {
  const expandsBackticks = client.dialect === 'postgres' && name !== '\\!' && name !== '\\copy';
  for (const [, command = ''] of expandsBackticks ? rest.matchAll(BACKTICK_COMMAND) : []) runsShell(client, command);
  const mayBeShort = name.startsWith('.') && name.length >= MIN_ABBREVIATION;
  const fullName = mayBeShort ? [...COMMANDS.keys()].find((each) => each.startsWith(name)) : name;
  COMMANDS.get(fullName ?? '')?.(client, rest);
}
