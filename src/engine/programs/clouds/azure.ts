import { mapText, unknownFrom } from '../../interpreter/value.ts';
import { type Handler, harmless, type ProgramTable, printsToken, verbs } from '../declare.ts';
import { runRemotely } from '../remote.ts';
import { request } from '../web-request.ts';
import { printsEnvironment, runsOnServer, runsSql } from './carried.ts';
import { mirrors, transfers, uploadsFrom } from './transfers.ts';

const DESTROYS = 'resource.infrastructure';

/** A `--query` that picks a field which is no secret. */
const HARMLESS_QUERY = /(?:^|\.)(?:id|name|keyName|attributes|expiresOn|tenant|username)$/;

const printsCredential: Handler = (invocation, options, operands) => {
  const isSilent = options.value('-o --output')?.text === 'none';
  if (!isSilent && !HARMLESS_QUERY.test(options.value('--query')?.text ?? ''))
    printsToken(invocation, options, operands);
};

/** `--scripts` takes several words, of which all but the first are left as operands. */
const runsScripts: Handler = (invocation, options, rest) => {
  for (const script of [...options.values('--scripts --script'), ...rest]) runRemotely(invocation, [script]);
};

const rest: Handler = (invocation, options) => {
  const method = options.value('-m --method')?.text;
  const sent = options
    .values('-b --body')
    .map((body) => (body.text.startsWith('@') ? invocation.read(mapText(body, (text) => text.slice(1))) : body));
  // Whatever this API deletes is a resource.
  if (method?.toLowerCase() === 'delete') invocation.act(DESTROYS);
  invocation.print(request(invocation, { method, urls: options.values('-u --url --uri'), sent }));
};

const deploys: Handler = (invocation, options) => {
  // This mode deletes whatever the template lacks.
  invocation.act(options.value('--mode')?.text.toLowerCase() === 'complete' ? DESTROYS : 'resource.deploy');
};

const syncsBlobs: Handler = (invocation, options, operands) => {
  uploadsFrom('-s --source')(invocation, options, operands);
  if (options.value('--delete-destination')?.text !== 'false') invocation.act('resource.data');
};

const az = verbs(
  {
    'extension|config|alias|bicep|cache|find': harmless,
    rest,
    'account get-access-token': printsCredential,
    'keyvault secret show': printsCredential,
    'keyvault secret download': (invocation, options) =>
      invocation.output(options.value('-f --file'), unknownFrom('token', 'a stored secret')),
    'aks get-credentials': (invocation, options, operands) => {
      if (options.value('-f --file')?.text === '-') printsToken(invocation, options, operands);
    },
    'ad * credential list': harmless,
    '... keys|credential|admin-key|query-key|connection-string list|show|reset|renew': printsCredential,
    '... list-keys|show-connection-string|list-connection-strings|list-publishing-*': printsCredential,
    '... create-for-rbac|generate-sas': printsCredential,
    'staticwebapp secrets list': printsCredential,
    'containerapp secret show': printsCredential,
    '... --expose-token|--show-values': printsCredential,
    '... appsettings list': printsEnvironment,
    'storage blob sync': syncsBlobs,
    '... upload|upload-batch': uploadsFrom('-f --file -s --source'),
    '... run-command invoke|create': runsScripts,
    'aks command invoke': runsOnServer('-c --command'),
    'container|containerapp exec': runsOnServer('--command --exec-command'),
    'ssh vm|arc': runsOnServer(''),
    '... flexible-server execute': runsSql('-q --querytext', '-f --file-path'),
    'deployment * create': deploys,
    'storage remove': 'resource.data',
    'storage blob|file|fs|directory|entity|message ... delete|delete-batch|clear': 'resource.data',
    'redis flush': 'resource.data',
    'cdn|afd endpoint purge': harmless,
    '... delete-policy': harmless,
    '... delete|delete-*|purge|remove|remove-record|reimage': DESTROYS,
  },
  {
    valued: `-n --name -g --resource-group --subscription -l --location --query -o --output -f --file --file-path -s
      --source --scripts --script -m --method -u --url --uri -b --body --mode -c --command --exec-command -q --querytext
      --delete-destination --account-name --vault-name --ids`,
    abbreviates: '-y --yes --debug --verbose --only-show-errors',
    finalVerbs: 'list show create update add set start stop restart wait',
    dryRun: '-h --what-if',
  },
);

export const AZURE_PROGRAMS: ProgramTable = {
  az,
  azcopy: verbs(
    {
      'remove|rm|r': 'resource.data',
      'sync|sc|s --delete-destination': mirrors,
      'copy|cp|c|sync|sc|s': transfers,
    },
    { valued: '--delete-destination --include-pattern --exclude-pattern --log-level', abbreviates: '--recursive' },
  ),
};
