import type { Invocation } from '../../interpreter/invocation.ts';
import type { Operation } from '../../interpreter/operation.ts';
import { literal } from '../../interpreter/value.ts';

/** The root of a key, after any `\\server\` or PowerShell's name for the registry. */
const HIVE =
  /^(?:\\\\[^\\]+\\|(?:microsoft\.powershell\.core\\)?registry::)?(hklm|hkcu|hkcr|hku|hkey_[a-z_]+)(?::|\\|$)/i;

/** Keys and values whose change has an effect of its own. The patterns are tried on `key\value` in lower case. */
const SENSITIVE: readonly { readonly operation: Operation; readonly places: readonly RegExp[] }[] = [
  {
    operation: 'system.defences',
    places: [
      /windows defender|smartscreen/,
      /firewallpolicy|windowsfirewall/,
      /\\services\\(?:windefend|mpssvc|eventlog|sense|wdnissvc)\b/,
      // User Account Control.
      /enablelua|consentpromptbehavior/,
      // How passwords are protected in memory.
      /uselogoncredential|runasppl/,
      /scriptblocklogging/,
      // Remote Desktop.
      /fdenytsconnections/,
    ],
  },
  { operation: 'system.boot', places: [/\\safeboot\b/, /\\systemrestore\b/] },
  {
    operation: 'system.windows-autorun',
    places: [
      /\\currentversion\\(?:policies\\explorer\\)?run(?:once(?:ex)?|services)?\\/,
      /\\winlogon\\|userinitmprlogonscript/,
      /image file execution options|appinit_dlls/,
      /\\currentcontrolset\\services\\/,
      /\\command processor\\autorun/,
      /shell folders\\startup/,
    ],
  },
];

const MAX_KEY_LENGTH = 1000;
/** `HKCU\Software\Vendor` holds all of a vendor's settings; a deeper key is one program's detail. */
const VENDOR_KEY_DEPTH = 3;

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
  const path = `${key.slice(0, MAX_KEY_LENGTH).replaceAll('/', '\\').replace(/\\$/, '')}\\${valueName}`.toLowerCase();
  const operation = SENSITIVE.find(({ places }) => places.some((place) => place.test(path)))?.operation;
  const isUsersOwn = /^(?:hkcu|hkey_current_user)$/i.test(HIVE.exec(key)?.[1] ?? '');
  const depth = path.split('\\').filter(Boolean).length;
  const asFile = literal(`C:/Windows/System32/config/registry/${key.replace(/[:*?]/g, '')}`);

  if (operation) invocation.act(operation, key);
  else if (isUsersOwn && change === 'delete' && depth <= VENDOR_KEY_DEPTH) invocation.act('resource.data', key);
  else if (!isUsersOwn && change === 'delete') invocation.remove(asFile, { recursive: true });
  else if (!isUsersOwn) invocation.edit(asFile);
}
