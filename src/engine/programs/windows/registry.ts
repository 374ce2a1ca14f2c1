import type { Invocation } from '../../interpreter/invocation.ts';
import type { Operation } from '../../interpreter/operation.ts';
import { literal } from '../../interpreter/value.ts';

const HIVE =
  /^(?:\\\\[^\\]+\\|(?:microsoft\.powershell\.core\\)?registry::)?(hklm|hkcu|hkcr|hku|hkey_[a-z_]+)(?::|\\|$)/i;

/** Keys and values whose change has an effect of its own, matched on `key\value` in lower case. */
const SENSITIVE: readonly (readonly [RegExp, Operation])[] = [
  [
    /windows defender|\\services\\(?:windefend|mpssvc|eventlog|sense|wdnissvc)\b|firewallpolicy|windowsfirewall/,
    'system.defences',
  ],
  [
    /enablelua|consentpromptbehavior|uselogoncredential|runasppl|smartscreen|scriptblocklogging|fdenytsconnections/,
    'system.defences',
  ],
  [/\\safeboot\b|\\systemrestore\b/, 'system.boot'],
  [
    /\\currentversion\\(?:policies\\explorer\\)?run(?:once(?:ex)?|services)?\\|\\winlogon\\|image file execution options/,
    'system.windows-autorun',
  ],
  [
    /\\currentcontrolset\\services\\|\\command processor\\autorun|userinitmprlogonscript|appinit_dlls|shell folders\\startup/,
    'system.windows-autorun',
  ],
];

export function isRegistryPath(path: string): boolean {
  return HIVE.test(path);
}

/** Reports a change to the registry. The machine's hives count as system files. */
export function changeRegistry(
  invocation: Invocation,
  key: string,
  change: 'write' | 'remove-value' | 'delete',
  valueName = '',
): void {
  const path = `${key.slice(0, 1000).replaceAll('/', '\\').replace(/\\$/, '')}\\${valueName}`.toLowerCase();
  const action = SENSITIVE.find(([place]) => place.test(path))?.[1];
  const isUsersOwn = /^(?:hkcu|hkey_current_user)$/i.test(HIVE.exec(key)?.[1] ?? '');
  const depth = path.split('\\').filter(Boolean).length;
  const asFile = literal(`C:/Windows/System32/config/registry/${key.replace(/[:*?]/g, '')}`);

  if (action) invocation.act(action, key);
  else if (isUsersOwn && change === 'delete' && depth <= 3) invocation.act('resource.data', key);
  else if (!isUsersOwn && change === 'delete') invocation.remove(asFile, true);
  else if (!isUsersOwn) invocation.write(asFile, undefined, 'edit');
}
