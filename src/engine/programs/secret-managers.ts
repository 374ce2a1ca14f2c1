import {
  CONTAINS_COMMAND,
  type Handler,
  harmless,
  outputsSecret,
  type ProgramTable,
  printsSecret,
  printsToken,
  runsRest,
  verbs,
} from './declare.ts';
import { runsAfterDashes } from './wrappers.ts';

const DESTROYS = 'resource.infrastructure';

const printsPassword = printsSecret('token', 'a stored password');

/** For a verb that runs a command with the secrets in its environment. */
const runsWithSecrets: Handler = (invocation, options, command) => {
  const line = options.value('--command');
  if (line) invocation.shell(line);
  else invocation.run(command);
};

const vault = verbs(
  {
    '... delete|destroy|disable|revoke': DESTROYS,
    '... snapshot restore': 'resource.data',
    'read sys/*|*/metadata/*|*/config|*/roles/*|auth/*/role/*': harmless,
    'kv get': printsToken,
    'read|unwrap': printsToken,
    'print token': printsToken,
    'token create': printsToken,
    'write */secret-id|*/login|*/decrypt/*|*/issue/*': printsToken,
  },
  {
    noClusters: true,
    finalVerbs: 'get put list read write patch lookup enable create',
    dryRun: '-h -output-curl-string',
  },
);

const onePassword = verbs(
  {
    '... delete|rm|remove': DESTROYS,
    'read|inject': outputsSecret('-o --out-file'),
    'document get': outputsSecret('-o --out-file'),
    'item get --reveal|--fields|--field|--otp': printsPassword,
    'item get': (invocation, options, operands) => {
      if (options.value('--format')?.text === 'json') printsPassword(invocation, options, operands);
    },
    'service-account create': printsToken,
    run: runsRest,
  },
  {
    valued: '--account --vault --format --fields --field -o --out-file -i --in-file --env-file',
    finalVerbs: 'get list create edit read inject run',
    byVerb: { run: CONTAINS_COMMAND },
    dryRun: '-h',
  },
);

const injector = verbs(
  {
    run: runsWithSecrets,
    '... delete': DESTROYS,
    '... tokens revoke': DESTROYS,
    '... tokens|service-token create': printsToken,
    'configure get token': printsToken,
    'secrets set|upload|notes|folders|generate-example-env': harmless,
    'secrets --only-names': harmless,
    'secrets download': (invocation, options, operands) => {
      // Otherwise they go into an encrypted file.
      if (options.has('--no-file')) printsToken(invocation, options, operands);
    },
    'secrets|export': printsToken,
  },
  {
    valued: '-p --project -c --config -t --token -e --env --path --projectId --command',
    finalVerbs: 'get set create list',
    byVerb: { run: CONTAINS_COMMAND },
    dryRun: '-h',
  },
);

const decrypts: Handler = (invocation, options, operands) => {
  if (!options.has('-i --in-place')) outputsSecret('--output')(invocation, options, operands);
};

export const SECRET_MANAGER_PROGRAMS: ProgramTable = {
  'vault bao': vault,
  op: onePassword,
  'doppler infisical': injector,
  'bw bws rbw lpass': verbs({
    'delete|rm|remove': DESTROYS,
    'secret|project delete': DESTROYS,
    export: 'secret.credential-store',
    'get username|uri|folder|template|fingerprint': harmless,
    'get|show|code': printsPassword,
    'list items': printsPassword,
    'secret get|list': printsPassword,
    run: runsAfterDashes,
  }),
  'pass gopass': verbs({
    'rm|remove|delete': DESTROYS,
    'ls|list|find|search|init|insert|generate|edit|git|mv|cp|version|sync': harmless,
    '-c|--clip': harmless,
    '*': printsPassword,
  }),
  'keepassxc-cli': verbs({
    'rm|rmdir': DESTROYS,
    export: 'secret.credential-store',
    'show -s|--show-protected|-a': printsPassword,
  }),
  dcli: verbs({ 'read|password|p|note|secret': printsPassword }),
  chamber: verbs({
    delete: DESTROYS,
    'read|export|env': printsToken,
    'list -e|--expand': printsToken,
    exec: runsAfterDashes,
  }),
  sops: verbs(
    {
      '-d|--decrypt': decrypts,
      decrypt: decrypts,
      'exec-env|exec-file': (invocation, _options, [, line]) => line && invocation.shell(line),
    },
    { valued: '--output --extract --input-type --output-type --config', abbreviates: '-d --decrypt -i --in-place' },
  ),
  'ansible-vault': verbs(
    {
      view: printsToken,
      decrypt: (invocation, options, operands) => {
        if (options.value('--output')?.text === '-') printsToken(invocation, options, operands);
      },
    },
    { valued: '--output --vault-password-file --vault-id' },
  ),
  'aws-vault': verbs({
    export: printsToken,
    'exec -j|--json': printsToken,
    exec: runsAfterDashes,
    'remove|rm': DESTROYS,
  }),
  'secret-tool keyring': verbs({
    'lookup|search|get': printsSecret('key', 'a password from the keyring'),
    'clear|del': DESTROYS,
  }),
  security: verbs({
    'dump-keychain|export': 'secret.credential-store',
    'find-*-password -w|-g': printsSecret('key', 'a password from the keychain'),
    'delete-*': DESTROYS,
    'add-trusted-cert|authorizationdb': 'system.defences',
  }),
  'mimikatz lazagne pypykatz secretsdump impacket-secretsdump unshadow mimipenguin': verbs({
    '': 'secret.credential-store',
  }),
  getent: verbs({ 'shadow|gshadow': printsSecret('key', '/etc/shadow') }),
};
