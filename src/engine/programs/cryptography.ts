import { decoded } from '../interpreter/encoding.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { derivedFrom, unknown, type Value } from '../interpreter/value.ts';
import { type Handler, type ProgramTable, program, verbs } from './declare.ts';
import { talksToSocket } from './sockets.ts';

/** An option of `openssl enc` that names a cipher or gives a password. */
const CIPHER_OPTION = /aes|pass|-k$/;

function opensslInput(invocation: Invocation, options: Options): Value {
  return invocation.input(options.values('-in'));
}

const opensslCipher: Handler = (invocation, options) => {
  const input = opensslInput(invocation, options);
  const isPlainBase64 =
    options.operands[0]?.text === 'base64' || !options.given.some(({ name }) => CIPHER_OPTION.test(name));
  const result = options.has('-d -decrypt') ? decoded(input, isPlainBase64 ? 'base64' : undefined) : derivedFrom(input);
  invocation.output(options.value('-out'), result);
};

const opensslKey: Handler = (invocation, options) => {
  const showsOnlyPublicPart = options.has('-pubout -pubin -nokeys') || (options.has('-noout') && !options.has('-text'));
  if (!showsOnlyPublicPart) invocation.output(options.value('-out'), derivedFrom(opensslInput(invocation, options)));
};

const opensslMakes: Handler = (invocation, options) => {
  for (const file of options.values('-out -keyout')) invocation.output(file, unknown());
};

const gpg: Handler = (invocation, options, files) => {
  const output = options.value('-o --output');
  if (options.has('--export-secret-keys --export-secret-key --export-secret-subkeys')) {
    invocation.output(output, unknown([{ kind: 'key', name: 'GnuPG secret keys' }]));
  } else if (
    options.has(
      '--delete-secret-keys --delete-secret-key --delete-secret-and-public-key --delete-secret-and-public-keys',
    )
  ) {
    invocation.edit(invocation.inHome('.gnupg/private-keys-v1.d'));
  } else if (options.has('-d --decrypt')) {
    invocation.output(output, decoded(invocation.input(files)));
  } else if (
    options.has('-c --symmetric -e --encrypt -s --sign --clearsign --clear-sign --store --dearmor --enarmor') &&
    (output || files.length === 0)
  ) {
    invocation.output(output, derivedFrom(invocation.input(files)));
  }
};

export const CRYPTOGRAPHY_PROGRAMS: ProgramTable = {
  openssl: verbs(
    {
      'base64|enc|aes*|des*|chacha*': opensslCipher,
      'rsa|ec|dsa|pkey|pkcs8|pkcs12': opensslKey,
      's_client|s_server': (invocation, options) => talksToSocket(invocation, options.values('-connect -servername')),
      'smime|cms|pkeyutl|rsautl|asn1parse': opensslCipher,
      'genrsa|genpkey|gendsa|ecparam|rand': opensslMakes,
      'x509|req': opensslMakes,
    },
    {
      valued: '-in -out -pass -passin -passout -k -connect -servername -keyout -key -inkey -cert -CAfile -subj -days',
      noClusters: true,
    },
  ),
  'gpg gpg2 age': program({ valued: '-o --output -r --recipient -u --passphrase --homedir -i' }, gpg),
};
