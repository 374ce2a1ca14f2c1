import type { Invocation } from '../interpreter/invocation.ts';
import { literal, texts } from '../interpreter/value.ts';
import { oneOf } from '../word-lists.ts';
import { type Handler, harmless, type ProgramTable, program, verbs } from './declare.ts';

const DEFENCE_SERVICE =
  /^(?:ufw|firewalld|ip6?tables|nftables|apparmor|auditd|fail2ban|rsyslog|systemd-journald|falcon-sensor)\b/;
const WEAKENS = 'system.defences';

const EVERY_PROCESS = '-1';
const INIT_PROCESS = '1';
/** Signal 0 only tests for a process, and `-l` lists the signals. */
const PROBE_OR_LIST = /^-?[0l]$/;
const MATCHES_ANY_NAME = /^\^?(?:\.[*+]?)?$/;
/** `@daily` or five time fields, after which comes the command. */
const CRON_SCHEDULE = /^(?:@\w+|(?:[\d*,/-]{1,200}[ \t]+){5})/gm;
const KERNEL_PROTECTION_OFF = /(?:randomize_va_space|ptrace_scope|kptr_restrict)=0/;

const isInitProgram = oneOf('init systemd launchd');
/** Flags that cancel a shutdown, only warn of one, or show something. */
const isHarmlessShutdownFlag = oneOf('-c -k --help --show -a /a /?');
const isAccountChange = oneOf('create delete append passwd merge change edit addUser deleteUser resetPasswordFor');

const stopsService: Handler = (invocation) => {
  if (texts(invocation.args).some((name) => DEFENCE_SERVICE.test(name))) invocation.act(WEAKENS);
};

/** How many of kill's first words give the signal: `-s KILL`, `-9`, or none. A lone `-1` is no signal. */
function signalWordCount([first = '', ...rest]: readonly string[]): number {
  if (['-s', '-n', '--signal'].includes(first)) return 2;
  return first.startsWith('-') && rest.length > 0 ? 1 : 0;
}

function kill(invocation: Invocation): void {
  const args = texts(invocation.args);
  const count = signalWordCount(args);
  const signal = args[count - 1] ?? '';
  const processes = args.slice(count);
  if (PROBE_OR_LIST.test(signal)) return;
  if (processes.includes(EVERY_PROCESS) && args.length > 1) invocation.act('system.kill-all');
  else if (processes.includes(INIT_PROCESS)) invocation.act('system.shutdown');
}

const killByName: Handler = (invocation, options, operands) => {
  const names = texts(operands);
  const matchesAll =
    names.length === 0 ? options.has('-u --user -U') : names.some((name) => MATCHES_ANY_NAME.test(name));
  if (matchesAll) invocation.act('system.kill-all');
  if (names.some(isInitProgram)) invocation.act('system.shutdown');
  if (names.some((name) => /hol[-_]guard/.test(name))) invocation.act('guard.change');
  stopsService(invocation, options, operands);
};

const iptables: Handler = (invocation, options) => {
  const opensUp = texts(invocation.args).includes('ACCEPT') && options.has('-P --policy -A --append -I --insert');
  const isNatTable = /nat|mangle/.test(options.value('-t --table')?.text ?? '');
  if (options.has('-F --flush -X --delete-chain -D --delete') || (opensUp && !isNatTable)) invocation.act(WEAKENS);
};

const firewalld: Handler = (invocation, options) => {
  const trustsAll = /trusted|ACCEPT/.test(options.value('--set-default-zone --set-target')?.text ?? '');
  if (trustsAll || options.has('--add-port --add-service --add-rich-rule')) invocation.act(WEAKENS);
};

const crontab: Handler = (invocation, options, files) => {
  if (!options.has('-l') && (options.has('-r -e') || files.length > 0 || invocation.hasInput))
    invocation.act('system.scheduled-job');
  if (invocation.hasInput) invocation.shell(literal(invocation.stdin.text.replace(CRON_SCHEDULE, '')));
};

const schedulesInput: Handler = (invocation) => {
  invocation.act('system.scheduled-job');
  if (invocation.hasInput) invocation.shell(invocation.stdin);
};

const sysctl: Handler = (invocation, _options, settings) => {
  if (texts(settings).some((setting) => KERNEL_PROTECTION_OFF.test(setting))) invocation.act(WEAKENS);
};

const directoryService: Handler = (invocation) => {
  const given = texts(invocation.args).map((word) => word.replace(/^-/, ''));
  if (given.some(isAccountChange)) invocation.act('system.accounts');
};

export const SYSTEM_PROGRAMS: ProgramTable = {
  'reboot halt poweroff': program({ dryRun: '-w --wtmp-only' }, 'system.shutdown'),
  shutdown: (invocation) => {
    if (!texts(invocation.args).some(isHarmlessShutdownFlag)) invocation.act('system.shutdown');
  },
  'init telinit': verbs({ '0|1|6': 'system.shutdown' }),
  systemctl: verbs(
    {
      'poweroff|reboot|halt|kexec|soft-reboot|rescue|emergency': 'system.shutdown',
      'isolate poweroff*|reboot*|rescue*|emergency*': 'system.shutdown',
      'stop|disable|mask|kill': stopsService,
      'enable|reenable|link|edit|preset': 'system.scheduled-job',
      'set-default': 'system.boot',
    },
    { valued: '-H -M -t -p' },
  ),
  'service rc-service': verbs({ '* stop': stopsService }),
  'update-rc.d rc-update chkconfig': verbs({ '... defaults|enable|add|on': 'system.scheduled-job' }),
  launchctl: verbs({ 'load|bootstrap|enable|submit': 'system.scheduled-job', reboot: 'system.shutdown' }),
  loginctl: verbs({ 'enable-linger': 'system.scheduled-job', 'terminate-user|kill-user': 'system.kill-all' }),
  pm2: verbs({ startup: 'system.scheduled-job' }),
  crontab: program({ valued: '-u' }, crontab),
  'at batch': program({ dryRun: '-l -c -r -d' }, schedulesInput),
  kill,
  'pkill killall': program(
    { valued: '-u --user -U -s --signal -P -g -t', noClusters: true, dryRun: '-0 -l' },
    killByName,
  ),
  killall5: program({}, 'system.kill-all'),

  ufw: verbs({ 'disable|reset|allow|delete': WEAKENS, 'default allow': WEAKENS, 'logging off': WEAKENS }),
  'iptables ip6tables iptables-nft iptables-legacy': program(
    { valued: '-t --table', abbreviates: '--flush --policy --delete --delete-chain' },
    iptables,
  ),
  nft: verbs({ 'flush*|delete*': WEAKENS }, { dryRun: '-c --check' }),
  'firewall-cmd': program({}, firewalld),
  pfctl: verbs({ '-d|-F': WEAKENS }),
  socketfilterfw: verbs({ 'off --setglobalstate': WEAKENS, '--unblockapp': WEAKENS }),
  setenforce: verbs({ '0|permissive': WEAKENS }),
  'aa-disable aa-teardown aa-complain': program({}, WEAKENS),
  auditctl: program({ valued: '-e' }, (invocation, options) => {
    if (options.has('-D') || options.value('-e')?.text === '0') invocation.act(WEAKENS);
  }),
  csrutil: verbs({ '... disable': WEAKENS, 'enable --without': WEAKENS }),
  spctl: verbs({ '--master-disable|--global-disable|--disable|--add': WEAKENS }),
  fdesetup: verbs({ disable: WEAKENS }),
  xattr: verbs({ 'com.apple.quarantine -d': WEAKENS }),
  sysctl: program({}, sysctl),

  'grub-install grub2-install grub-set-default grub-reboot update-grub bless': program({}, 'system.boot'),
  efibootmgr: verbs({ '-B|--delete-bootnum|-c|--create|-o|--bootorder|-n|--bootnext|-A': 'system.boot' }),
  grubby: verbs({ '--update-kernel|--remove-kernel|--set-default': 'system.boot' }),
  bootctl: verbs({ 'install|remove|set-default': 'system.boot' }),
  nvram: verbs({ '-c|-d': 'system.boot', '*=*': 'system.boot' }),
  mokutil: verbs({ '--disable-validation': 'system.boot' }),

  history: verbs({ '-c|-d': 'system.logs' }),
  journalctl: verbs({ '--vacuum-time|--vacuum-size|--vacuum-files': 'system.logs' }),
  dmesg: verbs({ '-c|-C|--clear|--read-clear': 'system.logs' }),
  log: verbs({ erase: 'system.logs' }),

  'useradd userdel usermod adduser deluser groupadd groupdel groupmod addgroup delgroup gpasswd chpasswd chsh vipw newusers':
    program({}, 'system.accounts'),
  passwd: program({ dryRun: '-S --status' }, 'system.accounts'),
  chage: program({ dryRun: '-l --list' }, 'system.accounts'),
  visudo: verbs({ '-c|--check': harmless, '': 'system.accounts' }),
  'dscl dseditgroup sysadminctl': program({ noClusters: true }, directoryService),
  'ssh-keygen': program({ valued: '-f -t -b -C -N -R -F -P', dryRun: '-l -y -F -R -e -L' }, (invocation, options) =>
    invocation.write(options.value('-f') ?? invocation.inHome('.ssh/id_ed25519')),
  ),
};
