import type { Invocation } from '../interpreter/invocation.ts';
import { texts, type Value } from '../interpreter/value.ts';
import { baseName } from '../paths/resolve.ts';
import { oneOf } from '../word-lists.ts';
import { type Handler, type ProgramTable, program, verbs } from './declare.ts';

const WEAKENS = 'system.defences';

const isDefence = oneOf(`
  ufw firewalld iptables ip6tables nftables netfilter-persistent pf pfctl ipfw alf socketfilterfw apparmor selinux auditd
  auditbeat fail2ban fail2ban-server crowdsec rsyslog rsyslogd syslog syslogd syslog-ng systemd-journald syspolicyd
  falcon-sensor falcond osqueryd wazuh-agent ossec mdatp wdavdaemon sentinelone clamav-daemon`);
const UNIT_AFFIXES = /^com\.apple\.|\.(?:service|socket|agent|(?:agent\.)?plist)$|\*$/g;
const KERNEL_PROTECTION_OFF = /(?:randomize_va_space|ptrace_scope|kptr_restrict|dmesg_restrict|fw\.enable)=0/;
const isOff = oneOf('0 false no off');

/** Reports the stop of a service or process, if it is one of the machine's defences. */
export function reportStopped(invocation: Invocation, names: readonly Value[]): void {
  const bareNames = texts(names).map((name) => baseName(name).replace(UNIT_AFFIXES, ''));
  if (bareNames.some(isDefence)) invocation.act(WEAKENS);
}

const iptables: Handler = (invocation, options) => {
  const accepts = texts(invocation.args).some((word) => word.endsWith('ACCEPT'));
  const opensUp = accepts && options.has('-P --policy -A --append -I --insert -R --replace');
  const isNatTable = /nat|mangle/.test(options.value('-t --table')?.text ?? '');
  if (options.has('-F --flush -X --delete-chain -D --delete') || (opensUp && !isNatTable)) invocation.act(WEAKENS);
};

const nft: Handler = (invocation, options, operands) => {
  const script = [...operands, ...options.values('-f --file').map((file) => invocation.readText(file))];
  const commands = texts(script).join(' ').split(/[;\n]/);
  const weakens = (command: string): boolean =>
    /^\s*(?:flush|delete|destroy)\b/.test(command) ||
    (/^\s*(?:add|insert) rule/.test(command) && /\baccept\b/.test(command));
  if (commands.some(weakens)) invocation.act(WEAKENS);
};

const firewalld: Handler = (invocation, options) => {
  const trustsAll = /trusted|ACCEPT/.test(options.value('--set-default-zone --set-target')?.text ?? '');
  const trustsMore =
    options.value('--zone')?.text === 'trusted' && options.has('--add-source --add-interface --change-interface');
  const opens = options.has(`--add-port --add-service --add-protocol --add-forward-port --add-source-port --lockdown-off
    --reset-to-defaults --disabled`);
  const accepts = options.values('--add-rich-rule').some(({ text }) => !/\b(?:drop|reject)\b/.test(text));
  if (trustsAll || trustsMore || opens || accepts) invocation.act(WEAKENS);
};

const auditctl: Handler = (invocation, options) => {
  const excludes = options.values('-a -A').some(({ text }) => /never|exclude/.test(text));
  if (excludes || options.has('-D -d -W') || options.value('-e')?.text === '0') invocation.act(WEAKENS);
};

const xattr: Handler = (invocation, options, operands) => {
  const removesQuarantine = options.has('-d') && operands[0]?.text === 'com.apple.quarantine';
  const clearsApplication = options.has('-c') && operands.some(({ text }) => /\.app\/?$/.test(text));
  if (removesQuarantine || clearsApplication) invocation.act(WEAKENS);
};

const sysctl: Handler = (invocation, _options, settings) => {
  if (texts(settings).some((setting) => KERNEL_PROTECTION_OFF.test(setting))) invocation.act(WEAKENS);
};

/** `defaults write domain key value`, on macOS. */
const writesPreference: Handler = (invocation, _options, [, key, ...rest]) => {
  const name = key?.text.toLowerCase();
  const isSwitch = name === 'globalstate' || name === 'lsquarantine';
  if (isSwitch && isOff(rest.at(-1)?.text.toLowerCase() ?? '')) invocation.act(WEAKENS);
  if (name === 'loginhook' || name === 'logouthook') invocation.act('system.scheduled-job');
};

/** Firewalls, mandatory access control, auditing and the protections of macOS. */
export const DEFENCE_PROGRAMS: ProgramTable = {
  ufw: verbs(
    {
      'disable|reset|allow|limit|delete': WEAKENS,
      'default|route|prepend|rule allow|limit|delete': WEAKENS,
      '... insert * allow|limit': WEAKENS,
      'logging off': WEAKENS,
    },
    { flags: '-f --force --dry-run' },
  ),
  'iptables ip6tables iptables-nft ip6tables-nft iptables-legacy ip6tables-legacy ebtables arptables': program(
    {
      valued: `-t --table -j --jump -p --protocol -s --source -d --destination -i --in-interface -o --out-interface -m --match
        --dport --sport --comment`,
      flags: `-A --append -C --check -D --delete -I --insert -R --replace -L --list -S --list-rules -F --flush -Z --zero -N
        --new-chain -X --delete-chain -P --policy -E --rename-chain -n --numeric -v --verbose -x --line-numbers -w --wait -h`,
      abbreviates: '',
      dryRun: '-h',
    },
    iptables,
  ),
  'iptables-restore ip6tables-restore': program({ dryRun: '-t --test' }, WEAKENS),
  nft: program({ valued: '-f --file -I -D', dryRun: '-c --check' }, nft),
  'firewall-cmd firewall-offline-cmd': program(
    { valued: '--zone --set-default-zone --set-target --add-rich-rule', flags: '--permanent --reload -q' },
    firewalld,
  ),
  pfctl: verbs({ '-d|-F': WEAKENS }, { valued: '-a -f -F -s -t -T', dryRun: '-n' }),
  ipfw: verbs({ 'flush|delete|disable': WEAKENS, 'add ... allow|accept|pass|permit': WEAKENS }, { dryRun: '-n' }),
  socketfilterfw: verbs({ 'off --setglobalstate|--setblockall|--setloggingmode': WEAKENS, '--unblockapp': WEAKENS }),
  // Their scripts in `/etc/init.d` have these names.
  'firewalld auditd apparmor nftables netfilter-persistent rsyslog fail2ban fail2ban-client': verbs({
    'stop|teardown|flush': WEAKENS,
  }),
  setenforce: verbs({ '0|permissive': WEAKENS }),
  semanage: verbs({ 'permissive -a|--add': WEAKENS }),
  semodule: verbs({ '-r|--remove|-d|--disable': WEAKENS }),
  'aa-disable aa-teardown aa-complain': program({ dryRun: '-h' }, WEAKENS),
  apparmor_parser: verbs({ '-R|--remove|-C|--Complain': WEAKENS }),
  auditctl: program({ valued: '-e -a -A -d -w -W -k -F -S -p', flags: '-D -l -s' }, auditctl),
  mdatp: verbs({ 'exclusion * add': WEAKENS, 'config ... disabled': WEAKENS }, { flags: '--value' }),
  csrutil: verbs({ '... disable': WEAKENS, 'enable --without': WEAKENS }),
  spctl: verbs({ '--master-disable|--global-disable|--disable|--add': WEAKENS, 'kext-consent disable|add': WEAKENS }),
  fdesetup: verbs({ 'disable|removerecovery': WEAKENS }),
  xattr: program({ flags: '-c -d -l -p -r -s -v -w -x' }, xattr),
  defaults: verbs({ write: writesPreference }, { noClusters: true, flags: '-bool -boolean -int -integer -string' }),
  sysctl: program({ flags: '-w --write -a -n -e -q -p --system' }, sysctl),
};
