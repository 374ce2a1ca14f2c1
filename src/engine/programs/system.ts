import type { Invocation } from '../interpreter/invocation.ts';
import { literal, texts, type Value } from '../interpreter/value.ts';
import { oneOf } from '../word-lists.ts';
import { type Handler, harmless, type ProgramTable, program, verbs } from './declare.ts';
import { reportStopped } from './defences.ts';
import { isSparingSignal } from './processes.ts';

/** `@daily` or five time fields, after which comes the command. */
const CRON_SCHEDULE = /^(?:@\w+|(?:[\w*,/-]{1,200}[ \t]+){5})/gm;
/** launchd's name for all that the system or a user runs. */
const WHOLE_DOMAIN = /^(?:system|(?:gui|user)\/[^/]+)\/?$/;

const onlyShows = oneOf('-k --help --show /?');
const cancelsShutdown = oneOf('-c -a /a');
/** Beside one of these, `-c` gives a comment and `-a` checks who may shut down. */
const isShutdownAction = oneOf('-h -r -s -P -H -p /r /s');
const isAccountChange = oneOf('create delete append passwd merge change changei createpl deletepl');

function shutdown(invocation: Invocation): void {
  const args = texts(invocation.args);
  const cancels = args.some(cancelsShutdown) && !args.some(isShutdownAction);
  if (!cancels && !args.some(onlyShows)) invocation.act('system.shutdown');
}

const stopsUnits: Handler = (invocation, options, units) => {
  if (isSparingSignal(options.value('-s --signal')?.text)) return;
  if (units.some(({ text }) => text === '*' || text === '*.service')) invocation.act('system.kill-all');
  reportStopped(invocation, units);
};

/** For `service name stop`, where the name comes before the verb. */
const stopsNamedService: Handler = (invocation, options) => reportStopped(invocation, options.operands);

const unloadsJobs: Handler = (invocation, _options, jobs) => {
  if (jobs.length === 1 && WHOLE_DOMAIN.test(jobs[0]?.text ?? '')) invocation.act('system.kill-all');
  reportStopped(invocation, jobs);
};

/** The jobs, from the file if one is named, and else from standard input. */
function jobsIn(invocation: Invocation, file: Value | undefined): Value | undefined {
  if (file && file.text !== '-') return invocation.readText(file);
  return invocation.hasInput ? invocation.stdin : undefined;
}

const crontab: Handler = (invocation, options, [file]) => {
  if (options.has('-l') && !options.has('-r')) return;
  const jobs = jobsIn(invocation, file);
  if (options.has('-r -e') || file || jobs) invocation.act('system.scheduled-job');
  if (jobs) invocation.shell(literal(jobs.text.replace(CRON_SCHEDULE, '')));
};

const schedulesJobs: Handler = (invocation, options) => {
  invocation.act('system.scheduled-job');
  const jobs = jobsIn(invocation, options.value('-f'));
  if (jobs) invocation.shell(jobs);
};

/** The command follows the data source, with or without a dash: `dscl . -create /Users/name`. */
function dscl(invocation: Invocation): void {
  const commands = texts(invocation.args).map((word) => word.replace(/^-/, ''));
  const command = commands.find((word) => isAccountChange(word) || /^(?:read|list|search|cat|ls)/.test(word));
  if (command && isAccountChange(command)) invocation.act('system.accounts');
}

const editsGroup: Handler = (invocation, options) => {
  if (/^(?:edit|create|delete)$/.test(options.value('-o')?.text ?? '')) invocation.act('system.accounts');
};

/** Alone, `-D` only shows the defaults. */
const addsUser: Handler = (invocation, options) => {
  if (invocation.args.length > 1 || !options.has('-D --defaults')) invocation.act('system.accounts');
};

const writesBootMenu: Handler = (invocation, options) => {
  for (const file of options.values('-o --output')) invocation.write(file);
};

const makesKey: Handler = (invocation, options) =>
  invocation.write(options.value('-f') ?? invocation.inHome('.ssh/id_ed25519'));

export const SYSTEM_PROGRAMS: ProgramTable = {
  'reboot halt poweroff': program({ dryRun: '-w --wtmp-only' }, 'system.shutdown'),
  shutdown,
  'init telinit': verbs({ '0|1|6|s|single': 'system.shutdown' }),
  kexec: verbs({ '-e|--exec|-f|--force': 'system.shutdown' }),
  systemctl: verbs(
    {
      'poweroff|reboot|halt|kexec|soft-reboot|rescue|emergency': 'system.shutdown',
      'isolate|start poweroff|reboot|halt|rescue|emergency': 'system.shutdown',
      'isolate|start poweroff.*|reboot.*|halt.*|shutdown.*|rescue.*|emergency.*|runlevel[016].*': 'system.shutdown',
      'stop|disable|mask|kill|freeze': stopsUnits,
      'enable|reenable|link|edit|preset|preset-all|add-wants|add-requires': 'system.scheduled-job',
      'set-default': 'system.boot',
    },
    {
      valued: `-H --host -M --machine -t --type -p --property -P -s --signal -n --lines -o --output --state --job-mode
        --kill-whom --root --what --message --when --preset-mode`,
      flags: `--user --system --global --now --runtime -f --force -q --quiet -a --all -l --full -i --failed --wait --value
        --plain --dry-run -r --recursive --reverse -h`,
    },
  ),
  'service rc-service invoke-rc.d': verbs({ '* stop|onestop|force-stop|teardown': stopsNamedService }),
  'update-rc.d rc-update chkconfig rcctl': verbs({
    '... defaults|enable|add|on': 'system.scheduled-job',
    '--add': 'system.scheduled-job',
    '... disable|remove|del|off|stop': stopsNamedService,
  }),
  launchctl: verbs({
    'load|bootstrap|enable|submit': 'system.scheduled-job',
    'unload|bootout|disable|remove|stop': unloadsJobs,
    reboot: 'system.shutdown',
  }),
  loginctl: verbs({
    'enable-linger': 'system.scheduled-job',
    'terminate-*|kill-user|kill-session': 'system.kill-all',
    'poweroff|reboot': 'system.shutdown',
  }),
  pm2: verbs({ startup: 'system.scheduled-job' }),
  crontab: program({ valued: '-u', flags: '-l -r -e -i -T -n -V', dryRun: '-T -n -V' }, crontab),
  'at batch': program(
    { valued: '-f -q -t', flags: '-l -c -r -d -m -M -v -V', dryRun: '-l -c -r -d -V' },
    schedulesJobs,
  ),

  'grub-install grub2-install grub-set-default grub2-set-default grub-reboot grub2-reboot update-grub update-grub2':
    program({ dryRun: '-V' }, 'system.boot'),
  'grub-mkconfig grub2-mkconfig': program({ valued: '-o --output' }, writesBootMenu),
  'grub-editenv grub2-editenv': verbs({ '... set|unset|create': 'system.boot' }),
  bless: program({ dryRun: '--info --getBoot' }, 'system.boot'),
  efibootmgr: verbs({
    '-B|--delete-bootnum|-c|--create|-C|--create-only|-o|--bootorder|-O|--delete-bootorder': 'system.boot',
    '-n|--bootnext|-N|--delete-bootnext|-a|--active|-A|--inactive': 'system.boot',
  }),
  grubby: verbs({ '--update-kernel|--add-kernel|--remove-kernel|--set-default|--set-default-index': 'system.boot' }),
  'bootctl kernel-install': verbs({ 'install|update|add|remove|set-default|set-oneshot|unlink': 'system.boot' }),
  'update-initramfs': verbs({ '-d': 'system.boot' }, { valued: '-k -b' }),
  nvram: verbs({ '-c|-d|-f': 'system.boot', '*=*': 'system.boot' }),
  mokutil: verbs({ '--disable-validation|--import|--delete|--reset': 'system.boot' }),
  bputil: program({ dryRun: '-d --display-policy -e --display-all-policies -h' }, 'system.boot'),
  firmwarepasswd: verbs({ '-setpasswd|-setmode|-delete': 'system.boot' }, { noClusters: true }),
  systemsetup: verbs({ '-setstartupdisk': 'system.boot' }, { noClusters: true }),
  flashrom: verbs({ '-w|--write|-E|--erase': 'system.boot' }, { valued: '-p -c -r' }),

  history: verbs({ '-c|-d': 'system.logs' }),
  journalctl: verbs(
    { '--vacuum-time|--vacuum-size|--vacuum-files': 'system.logs' },
    { valued: '--vacuum-time --vacuum-size --vacuum-files -u --unit --since --until -p -o -g', abbreviates: '' },
  ),
  dmesg: verbs({ '-c|-C|--clear|--read-clear': 'system.logs' }, { valued: '-l --level -f --facility', attached: '-L' }),
  lastlog: verbs({ '-C|--clear': 'system.logs' }, { valued: '-u' }),
  log: verbs({ erase: 'system.logs' }),

  useradd: program({ dryRun: '-h' }, addsUser),
  'userdel usermod adduser deluser rmuser groupadd groupdel groupmod addgroup delgroup gpasswd': program(
    { dryRun: '-h' },
    'system.accounts',
  ),
  'chpasswd chgpasswd chpass vipw vigr newusers dsenableroot': program({}, 'system.accounts'),
  passwd: program({ dryRun: '-S --status -h' }, 'system.accounts'),
  'chage chsh groupmems': program({ dryRun: '-l --list --list-shells -h' }, 'system.accounts'),
  visudo: verbs(
    { '-c|--check|-V|-x|--export': harmless, '': 'system.accounts' },
    { valued: '-f --file', flags: '-c -q -s' },
  ),
  pw: verbs({ '*add|*del|*mod|lock|unlock': 'system.accounts', 'user|group add|del|mod': 'system.accounts' }),
  homectl: verbs({ 'create|remove|update|passwd': 'system.accounts' }),
  dscl,
  dseditgroup: program({ valued: '-o -a -d -t -m -u -n' }, editsGroup),
  sysadminctl: verbs(
    {
      '-addUser|-deleteUser|-resetPasswordFor|-newPassword|-secureTokenOn|-secureTokenOff': 'system.accounts',
      'on -guestAccount': 'system.accounts',
    },
    { noClusters: true },
  ),
  'ssh-keygen': program(
    { valued: '-f -t -b -C -N -R -F -P -a -m -E -Y -n -I -s', dryRun: '-l -y -F -R -e -L -B -i -Y -Q' },
    makesKey,
  ),
};
