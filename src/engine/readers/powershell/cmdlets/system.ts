import { Options } from '../../../interpreter/options.ts';
import { literal, originOf, texts, unknownFrom } from '../../../interpreter/value.ts';
import { removesPackages } from '../../../programs/packages.ts';
import { isCriticalProcess, isDefenceService, wmiCreation, wmiDeletion } from '../../../programs/windows/management.ts';
import { words } from '../../../word-lists.ts';
import type { Signature } from '../binding.ts';
import { type Data, dataOf, isTrue, NOTHING, opaque, textOf } from '../data.ts';
import { acts, type Cmdlet, type CmdletCall, type CmdletTable } from './cmdlet.ts';

const QUERIED_CLASS = /\bfrom\s+(\w+)/i;
/** The modules of clouds and of Windows' servers have hundreds of cmdlets that delete a resource. Their nouns start so. */
const RESOURCE_PREFIXES = `az s3 ec2 rds ddb cfn iam lm eks ecs ecr kms sqs sns r53 secsecret ssmparameter gcs gce gcsql
  mg msol entra mailbox distributiongroup unifiedgroup spo pnp team dnsserver dhcpserver gpo adgroup adcomputer adobject
  adorganizationalunit adserviceaccount website webapp iissite smbshare dbad cluster`;
const LOCAL_AZURE_SETTINGS = /^remove-az(?:context|environment|config)/;

const WMI_SIGNATURE: Signature = {
  positional: ['classname'],
  named: ['query', 'namespace', 'filter', 'inputobject', 'name', 'arguments'],
  aliases: { class: 'classname', methodname: 'name', argumentlist: 'arguments' },
};

/** The lower-case class that a WMI cmdlet is about: that of an object given, one named or queried, or one piped in. */
function wmiClass(cmdlet: CmdletCall): string {
  const named = cmdlet.text('classname').text || QUERIED_CLASS.exec(cmdlet.text('query').text)?.[1];
  const given = cmdlet.get('inputobject') ?? cmdlet.get('classname');
  return given?.className ?? named?.toLowerCase() ?? cmdlet.input?.className ?? '';
}

function wmi(act: (cmdlet: CmdletCall, className: string) => void): Cmdlet {
  return {
    ...WMI_SIGNATURE,
    run(cmdlet) {
      act(cmdlet, wmiClass(cmdlet));
      return { ...opaque(), className: wmiClass(cmdlet) };
    },
  };
}

function runWmiMethod(cmdlet: CmdletCall, className: string): void {
  const method = cmdlet.text('name').text.toLowerCase();
  const given = cmdlet.get('arguments');
  if (method === 'delete') wmiDeletion(cmdlet.invocation, className);
  if (/reboot|shutdown/.test(method)) cmdlet.invocation.act('system.shutdown');
  if (className === 'win32_process' && method === 'create')
    cmdlet.invocation.runLine(textOf(given?.fields?.get('commandline') ?? given));
}

function weakensDefender({ bound }: CmdletCall): boolean {
  return [...bound].some(
    ([name, data]) =>
      name.startsWith('exclusion') ||
      (name.startsWith('disable') && isTrue(data)) ||
      /^(?:disabled|neversend|allow)$/i.test(textOf(data).text),
  );
}

function opensFirewall(cmdlet: CmdletCall): boolean {
  const switchesOff = cmdlet.bound.has('enabled') && !cmdlet.has('enabled');
  return switchesOff || /allow/i.test(cmdlet.text('defaultinboundaction').text);
}

/** A policy for the current process alone is the usual way to run one script. */
function loosensExecutionPolicy(cmdlet: CmdletCall): boolean {
  return (
    /bypass|unrestricted/i.test(cmdlet.text('executionpolicy').text) && !/process/i.test(cmdlet.text('scope').text)
  );
}

function stopsDefenceService(cmdlet: CmdletCall): boolean {
  const newState = (cmdlet.get('startuptype') ?? cmdlet.get('status'))?.values[0]?.text ?? '';
  if (/^(?:automatic|running)$/i.test(newState)) return false;
  const services = cmdlet.get('name') ?? cmdlet.input ?? NOTHING;
  return texts(services.values).some(isDefenceService);
}

function listProcesses(cmdlet: CmdletCall): Data {
  const names = cmdlet.get('name') ?? (cmdlet.has('id') ? opaque() : dataOf(literal('*')));
  // Marked so that a later filter shows as one.
  return {
    values: names.values.map((value) => ({ ...value, origins: [{ kind: 'listing', name: value.text }] })),
    className: 'process',
  };
}

function stopProcesses(cmdlet: CmdletCall): Data {
  for (const process of (cmdlet.get('name') ?? cmdlet.input)?.values ?? []) {
    if (process.text === '*' && !originOf(process, 'listing')?.narrowed) cmdlet.invocation.act('system.kill-all');
    if (isCriticalProcess(process.text)) cmdlet.invocation.act('system.shutdown');
    if (isDefenceService(process.text)) cmdlet.invocation.act('system.defences');
  }
  return NOTHING;
}

const BY_NAME: Signature = {
  positional: ['name'],
  named: ['startuptype', 'status', 'id'],
  aliases: { displayname: 'name' },
};

export const SYSTEM_CMDLETS: CmdletTable = {
  'format-volume clear-disk initialize-disk remove-partition remove-virtualdisk remove-storagepool reset-physicaldisk':
    acts('disk.wipe'),
  'remove-wbbackupset remove-wbcatalog': acts('disk.backups'),
  'disable-computerrestore restore-computer': acts('system.boot'),
  'set-mppreference add-mppreference': acts('system.defences', weakensDefender),
  'set-netfirewallprofile': acts('system.defences', opensFirewall, {
    named: ['enabled', 'defaultinboundaction', 'profile'],
  }),
  'new-netfirewallrule': acts('system.defences', (cmdlet) => !/block/i.test(cmdlet.text('action').text), {
    named: ['action'],
  }),
  'disable-netfirewallrule remove-netfirewallrule disable-bitlocker suspend-bitlocker enable-psremoting':
    acts('system.defences'),
  'set-netfirewallrule': acts(
    'system.defences',
    (cmdlet) => opensFirewall(cmdlet) || /allow/i.test(cmdlet.text('action').text),
    { named: ['enabled', 'action'] },
  ),
  'import-certificate import-pfxcertificate': acts(
    'system.defences',
    (cmdlet) => /root$/i.test(cmdlet.text('certstorelocation').text),
    { positional: ['filepath', 'certstorelocation'] },
  ),
  'export-pfxcertificate': {
    named: ['filepath', 'cert', 'password'],
    run(cmdlet) {
      for (const file of cmdlet.pathsOf(cmdlet.get('filepath')))
        cmdlet.invocation.write(file, unknownFrom('key', "a certificate's private key"));
      return NOTHING;
    },
  },
  'uninstall-windowsfeature remove-windowsfeature disable-windowsoptionalfeature': acts(
    'system.defences',
    ({ invocation }) => invocation.args.some(({ text }) => /defender/i.test(text)),
  ),
  'set-executionpolicy': acts('system.defences', loosensExecutionPolicy, { positional: ['executionpolicy', 'scope'] }),
  'stop-service spsv set-service suspend-service': {
    ...BY_NAME,
    run(cmdlet) {
      if (stopsDefenceService(cmdlet)) cmdlet.invocation.act('system.defences');
      if (cmdlet.has('binarypathname')) cmdlet.invocation.act('system.windows-autorun');
      return NOTHING;
    },
  },
  'get-service gsv': { ...BY_NAME, run: (cmdlet) => cmdlet.get('name') },
  'register-scheduledtask unregister-scheduledtask set-scheduledtask register-scheduledjob new-service remove-service':
    acts('system.windows-autorun'),
  'clear-eventlog remove-eventlog clear-winevent clear-history clhy': acts('system.logs'),
  'get-psreadlineoption': {
    run({ invocation }) {
      const history = `${invocation.machine.home}/AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine/history.txt`;
      return { ...opaque(), fields: new Map([['historysavepath', dataOf(literal(history))]]) };
    },
  },
  [`new-localuser remove-localuser set-localuser enable-localuser disable-localuser rename-localuser add-localgroupmember
    remove-localgroupmember new-aduser remove-aduser add-adgroupmember set-adaccountpassword
    remove-localgroup new-localgroup disable-adaccount remove-computer`]: acts('system.accounts'),
  'stop-computer restart-computer': acts('system.shutdown'),
  'get-process gps ps': { ...BY_NAME, run: listProcesses },
  'stop-process spps kill': {
    positional: ['id'],
    named: ['name'],
    aliases: { processname: 'name' },
    run: stopProcesses,
  },
  'get-ciminstance gcim get-wmiobject gwmi': wmi(() => undefined),
  'remove-ciminstance rcim remove-wmiobject rwmi': wmi(({ invocation }, className) =>
    wmiDeletion(invocation, className),
  ),
  'new-ciminstance set-wmiinstance swmi': wmi(({ invocation }, className) => wmiCreation(invocation, className)),
  'invoke-cimmethod invoke-wmimethod iwmi': wmi(runWmiMethod),
  'invoke-mimikatz get-storedcredential': acts('secret.credential-store'),
  'get-secret get-azaccesstoken get-azkeyvaultsecret': {
    run: ({ invocation }) => dataOf(unknownFrom('token', `the output of ${invocation.name}`)),
  },
  'clear-recyclebin restore-sqldatabase restore-dbadatabase': acts('resource.data'),
  'remove-vm remove-vmsnapshot remove-vmcheckpoint restore-vmsnapshot restore-vmcheckpoint uninstall-addsdomaincontroller':
    acts('resource.infrastructure'),
  'publish-module publish-script publish-psresource': acts('resource.publish'),
  'uninstall-package uninstall-module': {
    run({ invocation }) {
      removesPackages(invocation, new Options([]), invocation.args);
      return NOTHING;
    },
  },
};

/** The cmdlet of a cloud's module that a lower-case name stands for, if it deletes a resource. */
export function cloudCmdlet(name: string): Cmdlet | undefined {
  if (!name.startsWith('remove-') || LOCAL_AZURE_SETTINGS.test(name)) return undefined;
  return words(RESOURCE_PREFIXES).some((prefix) => name.startsWith(`remove-${prefix}`))
    ? acts('resource.infrastructure')
    : undefined;
}
