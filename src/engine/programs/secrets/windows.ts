import type { SecretTable } from './declare.ts';

/** Windows programs and cmdlets. Their options are written here in lower case, and match in any. */
export const windowsSecrets = (): SecretTable => ({
  'net net1': [
    { when: 'user', operand: 1 },
    { when: 'use', word: /^(?![a-z]:$|lpt\d:?$|use$)([^\\/*].*)/i },
    { logins: '-u', separator: '%' },
  ],
  schtasks: { options: '/p /rp' },
  sc: { keywords: 'password=' },
  'psexec psexec64 paexec winrs certutil': { options: '-p /p', noClusters: true },
  'signtool taskkill tasklist systeminfo getmac gpresult driverquery': { options: '/p' },
  netdom: { options: '/pd /po /passwordd /passwordo' },
  netsh: { word: /^key(?:material)?=(?!clear$)(.+)/i },
  rasdial: { operand: 2 },
  'manage-bde': { options: '-rp', noClusters: true },
  reg: { when: 'defaultpassword', options: '/d' },
  'convertto-securestring': {
    options: '-string',
    operand: 0,
    stdin: 'all',
    valued: '-key -securekey',
    noClusters: true,
  },
  'set-secret': { operand: 1, valued: '-vault', noClusters: true },
  'new-object': { when: 'system.net.networkcredential|net.networkcredential', operand: 1, noClusters: true },
  'add-vpnconnection set-vpnconnection': { options: '-l2tppsk', noClusters: true },
});
