import { concat, ENVIRONMENT, literal, split, unknown, type Value, withText } from '../../interpreter/value.ts';
import { childOf, parentOf } from '../../paths/resolve.ts';
import { decoded } from '../../programs/encodings.ts';
import type { CallReader, CallTable, CodeCall } from './library.ts';
import { listOf, madeFrom, membersOf, type Thing, thing } from './thing.ts';

function path(value: Value): Thing {
  return { value, name: 'Path' };
}

function subjectOf({ receiver, args }: CodeCall): Value {
  return (args[0] ?? receiver)?.value ?? unknown();
}

const joinPaths: CallReader = ({ receiver, args }) => {
  const parts = receiver?.name === 'Path' ? [receiver, ...args] : args;
  const join = (values: readonly Value[]): Thing => {
    const text = values.reduce((joined, part) => (joined === '' ? part.text : childOf(joined, part.text)), '');
    return path(withText(concat(values), text || '.'));
  };
  const folders = parts.slice(0, -1).map(({ value }) => value);
  const last = parts.at(-1);
  return last?.items
    ? listOf(membersOf(last).map((name) => join([...folders, name])))
    : join(parts.map(({ value }) => value));
};

const expandHome: CallReader = (code) => {
  const subject = subjectOf(code);
  const home = code.invocation.variable('HOME').text;
  return path(
    withText(
      subject,
      subject.text.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home),
    ),
  );
};

const variable: CallReader = ({ invocation, args: [name] }) =>
  thing(name ? invocation.variable(name.value.text) : ENVIRONMENT);

const unchanged: CallReader = ({ receiver }) => receiver && { ...receiver, receiver: undefined };

const bufferFrom: CallReader = ({ args: [data, encoding] }) => {
  const name = encoding?.value.text;
  return data && (name === 'base64' || name === 'hex') ? thing(decoded(data.value, name)) : data;
};

const joinText: CallReader = ({ receiver, args: [first] }) => {
  const [list, separator] = receiver?.items ? [receiver, first] : [first, receiver];
  return list?.items ? thing(concat(membersOf(list), separator?.value.text ?? '')) : undefined;
};

export const VALUE_CALLS: CallTable = {
  'require import __import__ importlib.import_module': ({ library, args }) => library.module(args[0]),
  getattr: ({ library, args: [owner, key] }) => owner && key && library.member(owner, key.value.text),
  'Path pathlib.Path Pathname Pathname.new path.join path.resolve Path.joinpath File.join javascript:join': joinPaths,
  '*.expanduser *.expandvars File.expand_path': expandHome,
  'Path.home *.homedir Dir.home': ({ invocation }) => path(invocation.variable('HOME')),
  'os.getcwd Path.cwd process.cwd Dir.pwd getcwd': () => path(literal('.')),
  '*.gettempdir *.tmpdir sys_get_temp_dir': ({ invocation }) => path(literal(invocation.machine.temp)),
  'path.dirname File.dirname': (code) => path(withText(subjectOf(code), parentOf(subjectOf(code).text))),
  '*.getenv environ.get ENV.fetch env.get': variable,
  'path.abspath path.realpath path.normpath str String sorted list URI': ({ args }) => args[0],
  '*.decode *.encode *.toString *.to_s *.strip *.trim *.chomp Path.resolve Path.absolute stdin.read STDIN.read':
    unchanged,
  'len bool int *.keys *.exists *.existsSync *.hexdigest *.digest *.includes *.startswith *.startsWith Boolean': () =>
    madeFrom(),
  '*.b64decode *.urlsafe_b64decode atob *.decode64 *.decode_base64 base64_decode': (code) =>
    thing(decoded(subjectOf(code), 'base64')),
  '*.fromhex *.unhexlify hex2bin': (code) => thing(decoded(subjectOf(code), 'hex')),
  'zlib.decompress codecs.decode marshal.loads gzinflate str_rot13': (code) => thing(decoded(subjectOf(code))),
  'Buffer.from': bufferFrom,
  '*.join': joinText,
  '*.split': ({ receiver, args }) => {
    const text = receiver?.name === 'shlex' ? args[0] : receiver;
    const splitsOnBlanks = text !== receiver || args.length === 0 || args[0]?.value.text === ' ';
    return text && splitsOnBlanks ? listOf(split(text.value, /\s+/).slice(0, 256).map(thing)) : undefined;
  },
  '*.format': ({ library, receiver, args }) => receiver && library.format(receiver, args),
  sprintf: ({ library, args: [template, ...args] }) => template && library.format(template, args),
};
