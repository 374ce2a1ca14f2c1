import type { Invocation, Program } from '../../interpreter/invocation.ts';
import type { Operation } from '../../interpreter/operation.ts';
import { followText } from '../../interpreter/running.ts';
import { literal, texts } from '../../interpreter/value.ts';
import { oneOf } from '../../word-lists.ts';
import type { ProgramTable } from '../declare.ts';
import { changeRegistry } from './registry.ts';
import { type SlashOptions, windowsProgram } from './slash-options.ts';

const isDefence = oneOf(
  'windefend wdnissvc mpssvc bfe sense eventlog securityhealthservice wscsvc sysmon sysmon64 msmpeng',
);
const isCritical = oneOf('csrss wininit winlogon lsass smss svchost services');

export function isDefenceService(name: string): boolean {
  return isDefence(name.toLowerCase().replace('.exe', '')) || /defender|firewall|event log/i.test(name);
}

/** Killing one of these stops Windows. */
export function isCriticalProcess(name: string): boolean {
  return isCritical(name.toLowerCase().replace('.exe', ''));
}

export function wmiDeletion(invocation: Invocation, className: string): void {
  if (className.includes('shadowcopy')) invocation.act('disk.backups');
  else if (className.includes('useraccount')) invocation.act('system.accounts');
}

export function wmiCreation(invocation: Invocation, className: string): void {
  if (/eventfilter|eventconsumer|filtertoconsumerbinding/.test(className))
    invocation.act('system.windows-autorun', 'a WMI subscription');
}

/** A program whose words, switches included, decide its action. The first pattern that matches wins. */
function byWords(...cases: (readonly [RegExp, Operation])[]): Program {
  return windowsProgram((invocation) => {
    const line = texts(invocation.args)
      .map((word) => word.replace(/^(?:\/\/?|-)/, '/'))
      .join(' ')
      .slice(0, 2000)
      .toLowerCase();
    const action = cases.find(([words]) => words.test(line))?.[1];
    if (action) invocation.act(action);
  });
}

function reg(invocation: Invocation, options: SlashOptions): void {
  const [verb, key] = texts(options.operands);
  const action = verb?.toLowerCase();
  if (key === undefined) return;
  if (action === 'add') changeRegistry(invocation, key, 'write', options.value('v')?.text);
  if (action === 'delete')
    changeRegistry(invocation, key, options.has('v', 've') ? 'remove-value' : 'delete', options.value('v')?.text);
  if (action === 'import' || action === 'restore') changeRegistry(invocation, `HKLM\\${key}`, 'write');
  if ((action === 'save' || action === 'export') && /^[^\\]+\\(?:sam|security|system)\\?$/i.test(key))
    invocation.act('secret.credential-store', key);
}

function serviceControl(invocation: Invocation, { words }: SlashOptions): void {
  const [verb = '', name = ''] = words.replace(/^\\\\\S+ /, '').split(' ');
  if (/^(?:stop|delete|config|pause)$/.test(verb) && isDefenceService(name)) invocation.act('system.defences', name);
  else if (verb === 'create' || verb === 'delete' || (verb === 'config' && words.includes('binpath')))
    invocation.act('system.windows-autorun', name);
}

function net(invocation: Invocation, options: SlashOptions): void {
  const [verb = '', ...rest] = texts(options.operands);
  const setsPassword = /^user$/i.test(verb) && rest.length > 1;
  const changesAccount = /^(?:user|localgroup|group)$/i.test(verb) && options.has('add', 'delete', 'del', 'active');
  if (setsPassword || changesAccount) invocation.act('system.accounts');
  if (/^stop$/i.test(verb) && isDefenceService(rest.join(' '))) invocation.act('system.defences');
}

function wmic(invocation: Invocation, options: SlashOptions): void {
  const { words, operands } = options;
  if (/\bdelete\b/.test(words)) wmiDeletion(invocation, words);
  if (/\bcreate\b/.test(words)) wmiCreation(invocation, words);
  if (/\bprocess\b.* call create /.test(words)) invocation.runLine(operands.at(-1) ?? literal(''));
  if (/^https?:/.test(options.value('format')?.text ?? '')) invocation.act('run.download');
  if (/\bcleareventlog\b/.test(words)) invocation.act('system.logs');
  if (/\bcall (?:reboot|shutdown|win32shutdown)\b/.test(words)) invocation.act('system.shutdown');
  if (/\bcall format\b/.test(words)) invocation.act('disk.wipe');
  if (/^useraccount\b.* (?:set|call rename)\b/.test(words)) invocation.act('system.accounts');
  if (/^process (?:delete|call terminate)/.test(words)) invocation.act('system.kill-all');
  const stopsDefence =
    /\bcall (?:stopservice|changestartmode)|\bdelete\b/.test(words) && words.split(/\W+/).some(isDefenceService);
  if (stopsDefence || /msft_mppreference call (?:add|set)/.test(words)) invocation.act('system.defences');
}

function taskkill(invocation: Invocation, options: SlashOptions): void {
  const name = options.value('im')?.text ?? '';
  const filter = options.value('fi')?.text;
  const isWideFilter = filter === undefined || /^(?:username|status|pid (?:ne|gt|ge))\b/i.test(filter);
  if (isWideFilter && (/^\*(?:\.\*|\.exe)?$/.test(name) || (name === '' && filter !== undefined)))
    invocation.act('system.kill-all');
  if (isCriticalProcess(name)) invocation.act('system.shutdown');
  if (isDefenceService(name)) invocation.act('system.defences');
}

function diskpart(invocation: Invocation, options: SlashOptions): void {
  const file = options.value('s');
  let isRead = false;
  followText(invocation, file ? invocation.read(file) : invocation.stdin, (script, { text }) => {
    isRead = true;
    if (/^[ \t]*(?:clean|format|delete|convert)\b/im.test(text)) script.act('disk.wipe');
  });
  // Nearly all that diskpart is scripted for is destructive.
  if (file && !isRead) invocation.act('resource.infrastructure', 'a diskpart script that cannot be read');
}

export const WINDOWS_MANAGEMENT_PROGRAMS: ProgramTable = {
  reg: windowsProgram(reg, ['v', 't', 'd']),
  sc: windowsProgram(serviceControl),
  'net net1': windowsProgram(net),
  wmic: windowsProgram(wmic),
  taskkill: windowsProgram(taskkill, ['im', 'fi', 'pid']),
  diskpart: windowsProgram(diskpart, ['s']),
  format: byWords([/(?:^| )[a-z]:\\?(?: |$)/, 'disk.wipe']),
  cipher: byWords([/\/w\b/, 'disk.wipe']),
  vssadmin: byWords([/^delete shadow|^resize shadowstorage/, 'disk.backups']),
  wbadmin: byWords([/^delete /, 'disk.backups'], [/^disable /, 'system.boot']),
  bcdedit: byWords([/\/(?:set|delete|deletevalue|import|default|bootsequence|create)\b/, 'system.boot']),
  'bcdboot bootrec bootsect': byWords([/./, 'system.boot']),
  reagentc: byWords([/\/(?:disable|setreimage|boottore)/, 'system.boot']),
  'manage-bde': byWords([/\/(?:off|disable|delete)\b/, 'system.defences']),
  netsh: byWords(
    [
      /firewall .*(?:\boff\b|\bdisable\b|action=allow|allowinbound|delete rule|add (?:allowed|port))|firewall reset/,
      'system.defences',
    ],
    [/key=clear/, 'secret.credential-store'],
  ),
  mpcmdrun: byWords([/\/removedefinitions/, 'system.defences']),
  dism: byWords([/\/disable-feature.*defender/, 'system.defences']),
  auditpol: byWords([/\/(?:clear|remove)\b|:disable\b/, 'system.defences']),
  fltmc: byWords([/^unload /, 'system.defences']),
  wevtutil: byWords(
    [/^(?:cl|clear-log) /, 'system.logs'],
    [/^(?:sl|set-log) .*\/e(?:nabled)?:false/, 'system.defences'],
  ),
  fsutil: byWords([/^usn deletejournal/, 'system.logs']),
  schtasks: byWords([/\/(?:create|change|delete)\b/, 'system.windows-autorun']),
  mofcomp: byWords([/./, 'system.windows-autorun']),
  'procdump procdump64': byWords([/\blsass\b/, 'secret.credential-store']),
  ntdsutil: byWords([/\bifm\b/, 'secret.credential-store']),
  esentutl: byWords([/ntds\.dit|\\config\\(?:sam|security)\b/, 'secret.credential-store']),
  vaultcmd: byWords([/\/listcreds/, 'secret.credential-store']),
  cmdkey: windowsProgram((invocation, options) => {
    if (options.has('add', 'generic', 'delete'))
      invocation.write(
        literal(`${invocation.machine.home}/AppData/Local/Microsoft/Credentials/entry`),
        undefined,
        'edit',
      );
  }),
};
