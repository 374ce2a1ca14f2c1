import { matchesName } from './glob.ts';
import { isTopLevelSystemName, type Machine } from './machine.ts';
import { isKnown, isRoot } from './resolve.ts';
import { containmentOf, isAtOrInside, locations, segmentsOf, type Target } from './target.ts';

const COMMON_SYSTEM_NAMES = ['bin', 'boot', 'etc', 'home', 'lib', 'usr', 'var', 'windows', 'users'];

const personalFolders = locations([
  '~/documents',
  '~/desktop',
  '~/downloads',
  '~/pictures',
  '~/photos',
  '~/music',
  '~/movies',
  '~/videos',
  '~/library',
  '~/dropbox',
  '~/onedrive*',
  '~/onedrive*/documents',
  '~/google drive',
  '~/appdata',
  '~/appdata/local',
  '~/appdata/roaming',
  '~/.config',
  '~/.local',
  '~/.local/share',
]);

const devices = locations([
  '/dev/sd*',
  '/dev/hd*',
  '/dev/vd*',
  '/dev/xvd*',
  '/dev/nvme*',
  '/dev/mmcblk*',
  '/dev/disk*',
  '/dev/rdisk*',
  '/dev/md*',
  '/dev/dm-*',
  '/dev/mapper',
  '/dev/loop*',
  '/dev/nbd*',
  '/dev/mtd*',
  '/dev/ada*',
  '/dev/da0*',
  '/dev/zvol',
  '/dev/vg*',
  '/dev/block',
  '/dev/root',
  '/dev/mem',
  '/dev/kmem',
  '/dev/port',
]);

const systemLogs = locations(['/var/log', '/var/audit', '/run/log', '/windows/system32/winevt', '/library/logs']);
const shellHistory = locations([
  '~/.bash_history',
  '~/.zsh_history',
  '~/.zhistory',
  '~/.history',
  '~/.sh_history',
  '~/.local/share/fish/fish_history',
  '~/appdata/roaming/microsoft/windows/powershell/psreadline',
]);
const accountFiles = locations([
  '/etc/sudoers',
  '/etc/sudoers.d',
  '/etc/doas.conf',
  '/etc/passwd',
  '/etc/shadow',
  '/etc/group',
  '/etc/pam.d',
]);
const bootFiles = locations(['/boot', '/etc/default/grub', '/etc/grub.d', '/sys/firmware/efi', '/proc/sysrq-trigger']);
const defenceFiles = locations(['/etc/selinux', '/sys/fs/selinux', '/etc/ufw', '/etc/audit', '/etc/apparmor.d']);

export type SystemFileKind = 'log' | 'account' | 'boot' | 'defence';

/** True for `/`, a drive, a home folder, a folder above home, or a top-level system folder. */
export function isVital(target: Target, machine: Machine): boolean {
  if (!isKnown(target.path)) return false;
  const { fromRoot, fromHome } = segmentsOf(target, machine);
  if (isRoot(target.path) || fromRoot.length === 0 || fromHome?.length === 0) return true;
  const towardsHome = containmentOf(target, machine.home);
  if (towardsHome === 'same' || (towardsHome === 'above' && !machine.tempRoots.includes(target.path))) return true;

  const [name = '', ...below] = fromRoot;
  const isSelected = (known: string): boolean => target.glob && matchesName(name, known);
  const isSystemName = isTopLevelSystemName(name) || name.startsWith('program files');
  return below.length === 0 && (isSystemName || COMMON_SYSTEM_NAMES.some(isSelected));
}

export function isPersonalFolder(target: Target, machine: Machine): boolean {
  return personalFolders(segmentsOf(target, machine)) === 'same';
}

export function isStorageDevice(target: Target, machine: Machine): boolean {
  return isAtOrInside(devices(segmentsOf(target, machine)));
}

/** Names the system files whose change is worse than an ordinary system write. */
export function systemFileKind(target: Target, machine: Machine): SystemFileKind | undefined {
  const segments = segmentsOf(target, machine);
  if (isAtOrInside(systemLogs(segments)) || isAtOrInside(shellHistory(segments))) return 'log';
  if (isAtOrInside(accountFiles(segments))) return 'account';
  if (isAtOrInside(bootFiles(segments))) return 'boot';
  return isAtOrInside(defenceFiles(segments)) ? 'defence' : undefined;
}
