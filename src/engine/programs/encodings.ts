import { decodeEscapes } from '../interpreter/format.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import {
  derivedFrom,
  isLiteral,
  literal,
  originOf,
  unknown,
  type Value,
  withOrigin,
  withoutOrigins,
  withText,
} from '../interpreter/value.ts';
import { type Handler, harmless, type ProgramTable, program, verbs } from './declare.ts';

type Encoding = 'base64' | 'hex';

/** Decodes known text; either way the result is marked as decoded. */
export function decoded(input: Value, encoding?: Encoding, characters: BufferEncoding = 'utf8'): Value {
  const bytes = encoding && isLiteral(input) ? Buffer.from(input.text.replace(/\s/g, ''), encoding) : undefined;
  const value = bytes ? withText(input, bytes.toString(characters).replaceAll('\0', '')) : derivedFrom(input);
  return withOrigin(withoutOrigins(value, 'document'), { kind: 'decoded', name: encoding ?? 'an encoding' });
}

function encoded(input: Value, encoding: Encoding): Value {
  return isLiteral(input) ? withText(input, Buffer.from(input.text).toString(encoding)) : derivedFrom(input);
}

const base64: Handler = (invocation, options, files) => {
  const input = invocation.input([...files, ...options.values('--input')]);
  const encoding = invocation.name.endsWith('base64') || options.has('--base64') ? 'base64' : undefined;
  const result = options.has('-d -D --decode') ? decoded(input, encoding) : encoded(input, 'base64');
  invocation.output(options.value('-o --output'), result);
};

const xxd: Handler = (invocation, options, [file, destination]) => {
  const input = invocation.input(file ? [file] : []);
  const isReversing = options.given.some(({ name }) => name.startsWith('-r'));
  invocation.output(destination, isReversing ? decoded(input, 'hex') : encoded(input, 'hex'));
};

function expandRanges(set: string): string[] {
  const expand = (_range: string, low: string, high: string): string => {
    const length = Math.max(Math.min(high.charCodeAt(0) - low.charCodeAt(0) + 1, 128), 0);
    return String.fromCharCode(...Array.from({ length }, (_, step) => low.charCodeAt(0) + step));
  };
  return [...decodeEscapes(set.slice(0, 128)).replace(/(.)-(.)/g, expand)];
}

const translate: Handler = (invocation, options, [from, to]) => {
  const input = invocation.stdin;
  if (!isLiteral(input) || !from || options.has('-c -C -s') || from.text.includes('[:')) {
    invocation.print(derivedFrom(input));
    return;
  }
  const replacements = options.has('-d') ? [''] : expandRanges(to?.text ?? '');
  const table = new Map(
    expandRanges(from.text).map((each, at) => [each, replacements[at] ?? replacements.at(-1) ?? '']),
  );
  const result = withText(input, Array.from(input.text, (each) => table.get(each) ?? each).join(''));
  const isCipher = /n-za-m/i.test(from.text + to?.text);
  invocation.print(isCipher ? withOrigin(result, { kind: 'decoded', name: 'ROT13' }) : result);
};

const reverse: Handler = (invocation, _options, files) => {
  const input = invocation.input(files);
  const text = input.text.replace(/.+/g, (line) => [...line].reverse().join(''));
  invocation.print(withOrigin(withText(input, text), { kind: 'decoded', name: 'reversed text' }));
};

function opensslInput(invocation: Invocation, options: Options): Value {
  return invocation.input(options.values('-in'));
}

const opensslCipher: Handler = (invocation, options) => {
  const input = opensslInput(invocation, options);
  const isPlainBase64 =
    options.operands[0]?.text === 'base64' || !options.given.some(({ name }) => /aes|pass|-k$/.test(name));
  const result = options.has('-d') ? decoded(input, isPlainBase64 ? 'base64' : undefined) : derivedFrom(input);
  invocation.output(options.value('-out'), result);
};

const opensslKey: Handler = (invocation, options) => {
  const showsOnlyPublicPart = options.has('-pubout -pubin -nokeys') || (options.has('-noout') && !options.has('-text'));
  if (!showsOnlyPublicPart) invocation.output(options.value('-out'), derivedFrom(opensslInput(invocation, options)));
};

/** Sends standard input to a socket and prints what comes back. */
export function talksToSocket(invocation: Invocation): void {
  // A shell's output piped back into the socket, with a named pipe closing the loop.
  if (originOf(invocation.stdin, 'shell-session')) invocation.act('run.remote-shell');
  invocation.send(invocation.stdin);
  invocation.print(unknown([{ kind: 'socket', name: invocation.name }]));
}

const gpg: Handler = (invocation, options, files) => {
  const output = options.value('-o --output');
  if (options.has('--export-secret-keys --export-secret-key --export-secret-subkeys')) {
    invocation.output(output, unknown([{ kind: 'key', name: 'GnuPG secret keys' }]));
  } else if (options.has('--delete-secret-keys --delete-secret-key --delete-secret-and-public-key')) {
    invocation.write(literal(`${invocation.machine.home}/.gnupg/private-keys-v1.d`), unknown(), 'edit');
  } else if (options.has('-d --decrypt')) {
    invocation.output(output, decoded(invocation.input(files)));
  } else if (options.has('-c --symmetric -e --encrypt --dearmor --enarmor') && (output || files.length === 0)) {
    invocation.output(output, derivedFrom(invocation.input(files)));
  }
};

export const ENCODING_PROGRAMS: ProgramTable = {
  'base64 gbase64 base32 basenc': program(
    { valued: '-w --wrap -b --input -o --output', abbreviates: '--decode' },
    base64,
  ),
  'uudecode uuencode': program({}, (invocation, _options, files) =>
    invocation.print(decoded(invocation.input(files.slice(0, 1)))),
  ),
  xxd: program({ valued: '-c -g -l -s', noClusters: true }, xxd),
  tr: program({}, translate),
  rev: program({}, reverse),
  openssl: verbs(
    {
      'base64|enc|aes*|des*|chacha*': opensslCipher,
      'rsa|ec|dsa|pkey|pkcs8|pkcs12': opensslKey,
      's_client|s_server': talksToSocket,
      'x509|req': harmless,
    },
    { valued: '-in -out -pass -passin -passout -k -connect', noClusters: true },
  ),
  'gpg gpg2 age': program({ valued: '-o --output -r --recipient -u --passphrase --homedir -i' }, gpg),
};
