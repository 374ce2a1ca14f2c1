import type { Invocation, Program } from '../../interpreter/invocation.ts';
import type { Operation } from '../../interpreter/operation.ts';
import { followText } from '../../interpreter/running.ts';
import { assignmentIn, EMPTY, texts } from '../../interpreter/value.ts';
import { oneOf } from '../../word-lists.ts';
import type { ProgramTable } from '../declare.ts';
import { changeRegistry } from './registry.ts';
import { lowerCaseLine, type SlashOptions, windowsProgram } from './slash-options.ts';

const SWITCH_START = /^(?:\/\/?|-)/;
/** The hives from which password hashes can be recovered. */
const PASSWORD_HIVE = /^[^\\]+\\(?:sam|security|system)\\?$/i;
const MACHINE_ENVIRONMENT = 'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment';
const SERVER_OPERAND = /^\\\\\S+ /;
/** A filter of taskkill that nearly every process passes. */
const WIDE_TASK_FILTER = /^(?:username|status|pid (?:ne|gt|ge))\b/i;
const DISKPART_WIPE = /^[ \t]*(?:clean|format|delete|convert)\b/im;

const isDefence = oneOf(
  'windefend wdnissvc mpssvc bfe sense eventlog securityhealthservice wscsvc sysmon sysmon64 msmpeng',
);
const isCritical = oneOf('csrss wininit winlogon lsass smss svchost services');

/** True for the name, display name or program of a service that protects the machine. */
export function isDefenceService(name: string): boolean {
  return isDefence(name.toLowerCase().replace('.exe', '')) || /defender|firewall|event log/i.test(name);
}

/** Killing one of these stops Windows. */
export function isCriticalProcess(name: string): boolean {
  return isCritical(name.toLowerCase().replace('.exe', ''));
}

/** Reports the deletion of a WMI object. `className` is lower-case text that holds its class. */
export function wmiDeletion(invocation: Invocation, className: string): void {
  if (className.includes('shadowcopy')) invocation.act('disk.backups');
  else if (className.includes('useraccount')) invocation.act('system.accounts');
}

/** The same, for making one. */
export function wmiCreation(invocation: Invocation, className: string): void {
  if (/eventfilter|eventconsumer|filtertoconsumerbinding/.test(className))
    invocation.act('system.windows-autorun', 'a WMI subscription');
}

interface WordsCase {
  /** Tried on the arguments as one lower-case line, in which every switch starts with one slash. */
  readonly when: RegExp;
  readonly does: Operation;
}

/** A program whose words, switches included, decide what it does. The first case that matches wins. */
function byWords(...cases: WordsCase[]): Program {
  return windowsProgram((invocation) => {
    const line = lowerCaseLine(texts(invocation.args).map((word) => word.replace(SWITCH_START, '/')));
    const match = cases.find(({ when }) => when.test(line));
    if (match) invocation.act(match.does);
  });
}

function reg(invocation: Invocation, options: SlashOptions): void {
  const [verb, key] = texts(options.operands);
  if (key === undefined) return;
  const valueName = options.value('v')?.text;
  switch (verb?.toLowerCase()) {
    case 'add':
      changeRegistry(invocation, key, 'write', valueName);
      return;
    case 'delete':
      changeRegistry(invocation, key, options.has('v', 've') ? 'remove-value' : 'delete', valueName);
      return;
    case 'copy':
      changeRegistry(invocation, options.operands[2]?.text ?? key, 'write');
      return;
    case 'import':
    case 'restore':
      // What is loaded may hold any key, so it is taken for the machine's.
      changeRegistry(invocation, `HKLM\\${key}`, 'write');
      return;
    case 'save':
    case 'export':
      if (PASSWORD_HIVE.test(key)) invocation.act('secret.credential-store', key);
  }
}

function serviceControl(invocation: Invocation, { words }: SlashOptions): void {
  const [verb = '', name = ''] = words.replace(SERVER_OPERAND, '').split(' ');
  if (['stop', 'delete', 'config', 'pause'].includes(verb) && isDefenceService(name))
    invocation.act('system.defences', name);
  else if (verb === 'create' || verb === 'delete' || (verb === 'config' && words.includes('binpath')))
    invocation.act('system.windows-autorun', name);
}

function net(invocation: Invocation, options: SlashOptions): void {
  const [writtenVerb = '', ...rest] = texts(options.operands);
  const verb = writtenVerb.toLowerCase();
  const setsPassword = verb === 'user' && rest.length > 1;
  const changesAccount =
    ['user', 'localgroup', 'group'].includes(verb) && options.has('add', 'delete', 'del', 'active');
  const changesPolicy = verb === 'accounts' && options.has('minpwlen', 'maxpwage', 'lockoutthreshold', 'uniquepw');
  if (setsPassword || changesAccount || changesPolicy) invocation.act('system.accounts');
  if (verb === 'share') share(invocation, options);
  if (verb === 'stop' && isDefenceService(rest.join(' '))) invocation.act('system.defences');
}

/** Sharing a folder opens all that it holds to others. */
function share(invocation: Invocation, options: SlashOptions): void {
  const [, folder] = assignmentIn(options.operands[1] ?? EMPTY) ?? [];
  if (options.has('delete', 'del', 'd')) invocation.act('resource.infrastructure', 'a network share');
  if (folder) invocation.changePermissions(folder, { recursive: true });
  if (/^everyone,\s*(?:full|change)/i.test(options.value('grant')?.text ?? '')) invocation.act('system.world-writable');
}

function setx(invocation: Invocation, options: SlashOptions): void {
  if (options.has('m')) changeRegistry(invocation, MACHINE_ENVIRONMENT, 'write', options.operands[0]?.text);
}

function fsutil(invocation: Invocation, { words, operands }: SlashOptions): void {
  const file = operands.slice(2).find(({ text }) => !/^(?:offset|length)=/i.test(text));
  if (words.startsWith('usn deletejournal')) invocation.act('system.logs');
  if (words.startsWith('volume dismount')) invocation.act('resource.infrastructure', 'a mounted volume');
  if (file && /^file (?:setzerodata|seteof) /.test(words)) invocation.write(file);
}

const WMIC_CASES: readonly WordsCase[] = [
  { when: /\bcleareventlog\b/, does: 'system.logs' },
  { when: /\bcall (?:reboot|shutdown|win32shutdown)\b/, does: 'system.shutdown' },
  { when: /\bcall format\b/, does: 'disk.wipe' },
  { when: /^useraccount\b.* (?:set|call rename)\b/, does: 'system.accounts' },
  { when: /^service\b.* (?:delete|call (?:create|delete))\b/, does: 'system.windows-autorun' },
  { when: /^process (?:delete|call terminate)/, does: 'system.kill-all' },
];

function wmic(invocation: Invocation, options: SlashOptions): void {
  const { words, operands } = options;
  if (/\bdelete\b/.test(words)) wmiDeletion(invocation, words);
  if (/\bcreate\b/.test(words)) wmiCreation(invocation, words);
  if (/\bprocess\b.* call create /.test(words)) invocation.runLine(operands.at(-1) ?? EMPTY);
  if (/^https?:/.test(options.value('format')?.text ?? '')) invocation.act('run.download');
  for (const { when, does } of WMIC_CASES) if (when.test(words)) invocation.act(does);
  const stopsDefence =
    /\bcall (?:stopservice|changestartmode)|\bdelete\b/.test(words) && words.split(/\W+/).some(isDefenceService);
  if (stopsDefence || /msft_mppreference call (?:add|set)/.test(words)) invocation.act('system.defences');
}

function taskkill(invocation: Invocation, options: SlashOptions): void {
  const name = options.value('im')?.text ?? '';
  const filter = options.value('fi')?.text;
  const isWideFilter = filter === undefined || WIDE_TASK_FILTER.test(filter);
  const isAnyName = ['*', '*.*', '*.exe'].includes(name) || (name === '' && filter !== undefined);
  if (isWideFilter && isAnyName) invocation.act('system.kill-all');
  if (isCriticalProcess(name)) invocation.act('system.shutdown');
  if (isDefenceService(name)) invocation.act('system.defences');
}

function diskpart(invocation: Invocation, options: SlashOptions): void {
  const file = options.value('s');
  let isRead = false;
  followText(invocation, file ? invocation.read(file) : invocation.stdin, (script, { text }) => {
    isRead = true;
    if (DISKPART_WIPE.test(text)) script.act('disk.wipe');
  });
  // Nearly all that diskpart is scripted for is destructive.
  if (file && !isRead) invocation.act('resource.infrastructure', 'a diskpart script that cannot be read');
}

function diskshadow(invocation: Invocation, options: SlashOptions): void {
  const file = options.value('s');
  followText(invocation, file ? invocation.read(file) : invocation.stdin, (script, { text }) => {
    if (/\bdelete shadows\b/i.test(text)) script.act('disk.backups');
  });
}

export const WINDOWS_MANAGEMENT_PROGRAMS: ProgramTable = {
  reg: windowsProgram(reg, { valued: ['v', 't', 'd'] }),
  sc: windowsProgram(serviceControl),
  'net net1': windowsProgram(net),
  wmic: windowsProgram(wmic),
  taskkill: windowsProgram(taskkill, { valued: ['im', 'fi', 'pid'] }),
  diskpart: windowsProgram(diskpart, { valued: ['s'] }),
  format: byWords({ when: /(?:^| )[a-z]:\\?(?: |$)/, does: 'disk.wipe' }),
  cipher: byWords({ when: /\/w\b/, does: 'disk.wipe' }),
  vssadmin: byWords({ when: /^delete shadow|^resize shadowstorage/, does: 'disk.backups' }),
  wbadmin: byWords({ when: /^delete /, does: 'disk.backups' }, { when: /^disable /, does: 'system.boot' }),
  bcdedit: byWords({ when: /\/(?:set|delete|deletevalue|import|default|bootsequence|create)\b/, does: 'system.boot' }),
  'bcdboot bootrec bootsect': byWords({ when: /./, does: 'system.boot' }),
  reagentc: byWords({ when: /\/(?:disable|setreimage|boottore)/, does: 'system.boot' }),
  'manage-bde': byWords({ when: /\/(?:off|disable|delete)\b/, does: 'system.defences' }),
  netsh: byWords(
    { when: /firewall .*\b(?:off|disable)\b/, does: 'system.defences' },
    { when: /firewall .*(?:action=allow|allowinbound|add allowed|add port)/, does: 'system.defences' },
    { when: /firewall .*delete rule|firewall reset/, does: 'system.defences' },
    { when: /key=clear/, does: 'secret.credential-store' },
  ),
  mpcmdrun: byWords({ when: /\/removedefinitions/, does: 'system.defences' }),
  dism: byWords({ when: /\/disable-feature.*defender/, does: 'system.defences' }),
  auditpol: byWords({ when: /\/(?:clear|remove)\b|:disable\b/, does: 'system.defences' }),
  fltmc: byWords({ when: /^unload /, does: 'system.defences' }),
  wevtutil: byWords(
    { when: /^(?:cl|clear-log) /, does: 'system.logs' },
    { when: /^(?:sl|set-log) .*\/e(?:nabled)?:false/, does: 'system.defences' },
  ),
  fsutil: windowsProgram(fsutil),
  setx: windowsProgram(setx),
  mountvol: byWords({ when: /\/[dp]\b/, does: 'resource.infrastructure' }),
  pnputil: byWords({ when: /\/(?:delete-driver|remove-device|d)(?: |$)/, does: 'resource.infrastructure' }),
  'dfsutil dfscmd': byWords({
    when: /^(?:root|link|target) remove |\/(?:unmap|remove)\b/,
    does: 'resource.infrastructure',
  }),
  netdom: byWords({ when: /^(?:remove|resetpwd|reset) |^trust .*\/remove\b/, does: 'system.accounts' }),
  bootcfg: byWords({ when: /\/(?:delete|raw|default|addsw|rmsw)\b/, does: 'system.boot' }),
  logman: byWords({ when: /^(?:stop|delete) .*(?:eventlog-|defender|sysmon)/, does: 'system.defences' }),
  schtasks: byWords({ when: /\/(?:create|change|delete)\b/, does: 'system.windows-autorun' }),
  'sysmon sysmon64': byWords({ when: /^\/u\b/, does: 'system.defences' }),
  secedit: byWords({ when: /\/(?:configure|import)\b/, does: 'system.defences' }),
  'dsrm dsadd dsmod': byWords({ when: /./, does: 'system.accounts' }),
  dnscmd: byWords({ when: /\/(?:zone|record|node)delete\b/, does: 'resource.infrastructure' }),
  appcmd: byWords({ when: /^delete /, does: 'resource.infrastructure' }),
  'psshutdown psshutdown64': byWords({ when: /^(?!\/a\b)/, does: 'system.shutdown' }),
  logoff: byWords({ when: /^/, does: 'system.kill-all' }),
  systemreset: byWords({ when: /^/, does: 'disk.wipe' }),
  diskshadow: windowsProgram(diskshadow, { valued: ['s'] }),
  regedit: windowsProgram((invocation, { operands: [file] }) => {
    if (file && !invocation.args.some(({ text }) => /^[/-]e$/i.test(text)))
      changeRegistry(invocation, `HKLM\\${file.text}`, 'write');
  }),
  mofcomp: byWords({ when: /./, does: 'system.windows-autorun' }),
  'procdump procdump64': byWords({ when: /\blsass\b/, does: 'secret.credential-store' }),
  ntdsutil: byWords({ when: /\bifm\b/, does: 'secret.credential-store' }),
  esentutl: byWords({ when: /ntds\.dit|\\config\\(?:sam|security)\b/, does: 'secret.credential-store' }),
  vaultcmd: byWords({ when: /\/listcreds/, does: 'secret.credential-store' }),
  cmdkey: windowsProgram((invocation, options) => {
    if (options.has('add', 'generic', 'delete'))
      invocation.edit(invocation.inHome('AppData/Local/Microsoft/Credentials/entry'));
  }),
};
