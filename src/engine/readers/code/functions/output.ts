import { concat, originOf } from '../../../interpreter/value.ts';
import type { FunctionReader, KnownFunction } from '../code-environment.ts';
import { OPAQUE, PARSED_LANGUAGES, valuesOf } from '../code-value.ts';

const SHELL_NAME = /^(?:\/\w+)*\/?\w{0,2}sh$/;

/** An awk redirect arrives as an option that is named by its operator. */
const print: FunctionReader = ({ invocation, environment, args, option }) => {
  const content = concat(valuesOf(args), ' ');
  const command = option('|')?.value;
  const replacedFile = option('>')?.value;
  const appendedFile = option('>>')?.value;
  const stream = option('file')?.stream;
  if (command && SHELL_NAME.test(command.text)) environment.runShell(content, { prints: true });
  else if (command) invocation.shell(command, { stdin: content });
  else if (replacedFile) invocation.write(replacedFile, content);
  else if (appendedFile) invocation.write(appendedFile, content, 'append');
  else if (stream) stream.write(content, invocation.context.cause);
  else invocation.print(content);
  return OPAQUE;
};

/** `file.write(text)`, `json.dump(data, file)`, `fwrite($file, $text)` and the same on a connection. */
const writeToStream: FunctionReader = ({ invocation, receiver, args }) => {
  const stream = receiver?.stream ?? args.find((arg) => arg.stream)?.stream;
  if (!stream) return undefined;
  stream.write(concat(valuesOf(args.filter((arg) => !arg.stream))), invocation.context.cause);
  return OPAQUE;
};

/** `source.pipe(destination)` and `copyfileobj(source, destination)` */
const pipe: FunctionReader = ({ invocation, environment, receiver, args }) => {
  const [source, destination] = args.length > 1 && !args[1]?.fields ? args : [receiver, args[0]];
  if (!source || !destination) return undefined;
  if (destination.name?.endsWith('.stdout')) invocation.print(source.value);
  else if (destination.stream) destination.stream.write(source.value, invocation.context.cause);
  else if (originOf(source.value, 'socket') && destination.name?.endsWith('.stdin')) environment.hasBareShell = true;
  else return source;
  return destination;
};

export const OUTPUT_FUNCTIONS: readonly KnownFunction[] = [
  {
    names: [
      'print',
      'printf',
      'puts',
      'pp',
      'say',
      'echo',
      'print_r',
      'var_dump',
      'console.log',
      'console.error',
      'console.dir',
      'stdout.write',
      'stderr.write',
      'console.info',
      'console.warn',
      'console.debug',
      'console.table',
      'rich.print',
      'click.echo',
      'logging.info',
      'logging.warning',
      'logging.error',
      'buffer.write',
    ],
    onAnyOwner: ['pprint'],
    read: print,
  },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['pipe', 'pipeline', 'copyfileobj'], read: pipe },
  { languages: ['ruby'], names: ['p'], read: print },
  {
    names: ['fwrite', 'fputs'],
    onAnyOwner: ['write', 'writelines', 'dump', 'send', 'sendall', 'communicate', 'end'],
    read: writeToStream,
  },
  { languages: ['ruby'], onAnyOwner: ['puts'], read: writeToStream },
];
