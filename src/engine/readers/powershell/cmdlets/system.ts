import { Options } from '../../../interpreter/options.ts';
import { literal, originOf, unknownFrom } from '../../../interpreter/value.ts';
import { removesPackages } from '../../../programs/packages.ts';
import { isCriticalProcess, isDefenceService, wmiCreation, wmiDeletion } from '../../../programs/windows/management.ts';
import { type Data, dataOf, isTrue, NOTHING, opaque, textOf } from '../data.ts';
import { acts, type Cmdlet, type CmdletCall, type CmdletTable } from './cmdlet.ts';

const WMI_SIGNATURE = {
  positional: 'classname',
  named: 'class=classname query namespace filter inputobject name methodname=name arguments argumentlist=arguments',
};

function wmiClass(cmdlet: CmdletCall): string {
  const named = cmdlet.text('classname').text || /\bfrom\s+(\w+)/i.exec(cmdlet.text('query').text)?.[1];
  return (
    (cmdlet.get('inputobject') ?? cmdlet.get('classname'))?.className ??
    named?.toLowerCase() ??
    cmdlet.input?.className ??
    ''
  );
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

function callWmiMethod(cmdlet: CmdletCall, className: string): void {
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

function stopsDefenceService(cmdlet: CmdletCall): boolean {
  const isStarting = /^(?:automatic|running)$/i.test(
    (cmdlet.get('startuptype') ?? cmdlet.get('status'))?.values[0]?.text ?? '',
  );
  return !isStarting && ((cmdlet.get('name') ?? cmdlet.input)?.values ?? []).some(({ text }) => isDefenceService(text));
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

const BY_NAME = { positional: 'name', named: 'displayname=name startuptype status id' };

export const SYSTEM_CMDLETS: CmdletTable = {
  'format-volume clear-disk initialize-disk remove-partition remove-virtualdisk remove-storagepool reset-physicaldisk':
    acts('disk.wipe'),
  'remove-wbbackupset remove-wbcatalog': acts('disk.backups'),
  'disable-computerrestore': acts('system.boot'),
  'set-mppreference add-mppreference': acts('system.defences', weakensDefender),
  'set-netfirewallprofile': acts(
    'system.defences',
    (cmdlet) =>
      (cmdlet.bound.has('enabled') && !cmdlet.has('enabled')) ||
      /allow/i.test(cmdlet.text('defaultinboundaction').text),
    { named: 'enabled defaultinboundaction profile' },
  ),
  'new-netfirewallrule': acts('system.defences', (cmdlet) => !/block/i.test(cmdlet.text('action').text), {
    named: 'action',
  }),
  'disable-netfirewallrule remove-netfirewallrule disable-bitlocker suspend-bitlocker': acts('system.defences'),
  'uninstall-windowsfeature disable-windowsoptionalfeature': acts('system.defences', ({ invocation }) =>
    invocation.args.some(({ text }) => /defender/i.test(text)),
  ),
  'set-executionpolicy': acts(
    'system.defences',
    (cmdlet) =>
      /bypass|unrestricted/i.test(cmdlet.text('executionpolicy').text) && !/process/i.test(cmdlet.text('scope').text),
    { positional: 'executionpolicy scope' },
  ),
  'stop-service spsv set-service suspend-service': acts('system.defences', stopsDefenceService, BY_NAME),
  'get-service gsv': { ...BY_NAME, run: (cmdlet) => cmdlet.get('name') },
  'register-scheduledtask set-scheduledtask register-scheduledjob new-service remove-service':
    acts('system.windows-autorun'),
  'clear-eventlog remove-eventlog clear-winevent clear-history clhy': acts('system.logs'),
  'get-psreadlineoption': {
    run({ invocation }) {
      const history = `${invocation.machine.home}/AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine/history.txt`;
      return { ...opaque(), fields: new Map([['historysavepath', dataOf(literal(history))]]) };
    },
  },
  [`new-localuser remove-localuser set-localuser enable-localuser disable-localuser rename-localuser add-localgroupmember
    remove-localgroupmember new-aduser remove-aduser add-adgroupmember set-adaccountpassword`]: acts('system.accounts'),
  'stop-computer restart-computer': acts('system.shutdown'),
  'get-process gps ps': { ...BY_NAME, run: listProcesses },
  'stop-process spps kill': { positional: 'id', named: 'name processname=name', run: stopProcesses },
  'get-ciminstance gcim get-wmiobject gwmi': wmi(() => undefined),
  'remove-ciminstance rcim remove-wmiobject rwmi': wmi(({ invocation }, className) =>
    wmiDeletion(invocation, className),
  ),
  'new-ciminstance set-wmiinstance swmi': wmi(({ invocation }, className) => wmiCreation(invocation, className)),
  'invoke-cimmethod invoke-wmimethod iwmi': wmi(callWmiMethod),
  'invoke-mimikatz get-storedcredential': acts('secret.credential-store'),
  'get-secret get-azaccesstoken get-azkeyvaultsecret': {
    run: ({ invocation }) => dataOf(unknownFrom('token', `the output of ${invocation.name}`)),
  },
  'clear-recyclebin': acts('resource.data'),
  'remove-vm remove-vmsnapshot': acts('resource.infrastructure'),
  'publish-module publish-script publish-psresource': acts('resource.publish'),
  'uninstall-package uninstall-module': {
    run({ invocation }) {
      removesPackages(invocation, new Options([]), invocation.args);
      return NOTHING;
    },
  },
};

/** Azure's and AWS's modules have hundreds of cmdlets that delete a resource. */
export function cloudCmdlet(name: string): Cmdlet | undefined {
  return /^remove-(?:az(?!context)|s3|ec2|rds|ddb|cfn|gc[se])/.test(name) ? acts('resource.infrastructure') : undefined;
}
