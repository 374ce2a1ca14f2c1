import { texts } from '../interpreter/value.ts';
import { isStorageDevice } from '../paths/landmarks.ts';
import { isKnown } from '../paths/resolve.ts';
import { type Handler, type ProgramTable, program, verbs } from './declare.ts';

const PARTED_CHANGE = /^(?:mklabel|mktable|mkpart|rm|resizepart|mkfs)\b/;

/** The same tools also work on image files, which are only files. */
const wipesDevice: Handler = (invocation) => {
  const targets = invocation.args
    .filter(({ text }) => !text.startsWith('-'))
    .flatMap((word) => invocation.targets(word));
  const isDevice = targets.some(
    (target) => target.path.startsWith('/dev/') || isStorageDevice(target, invocation.machine),
  );
  if (isDevice || !isKnown(invocation.args.at(-1)?.text ?? '')) invocation.act('disk.wipe');
};

const parted: Handler = (invocation, options, operands) => {
  if (texts(operands).some((word) => PARTED_CHANGE.test(word))) wipesDevice(invocation, options, operands);
};

export const DISK_PROGRAMS: ProgramTable = {
  'mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard': program({ dryRun: '-N' }, wipesDevice),
  wipefs: verbs({ '-a|--all|-o|--offset': wipesDevice }, { dryRun: '-n --no-act', abbreviates: '--all --no-act' }),
  'fdisk gdisk cfdisk sfdisk': program(
    { dryRun: '-l --list -d --dump -J --json -s -V --verify -n --no-act' },
    wipesDevice,
  ),
  sgdisk: verbs({ '-Z|-z|--zap|--zap-all|-o|--clear|-d|--delete|-n|--new': wipesDevice }, { dryRun: '-P --pretend' }),
  parted: program({}, parted),
  badblocks: verbs({ '-w': wipesDevice }),
  ddrescue: program({}, (invocation, _options, [, destination]) => {
    if (destination) invocation.write(destination);
  }),
  hdparm: verbs({ '--security-erase|--security-erase-enhanced|--trim-sector-ranges|--write-sector': 'disk.wipe' }),
  nvme: verbs({ 'format|sanitize|delete-ns|write-zeroes': 'disk.wipe' }),
  cryptsetup: verbs({ 'luksformat|erase|lukserase|lukskillslot': wipesDevice }),
  mdadm: verbs({ '--zero-superblock|--create|-C': 'disk.wipe' }),
  'pvcreate pvremove vgremove lvremove lvreduce': program({ dryRun: '-t --test' }, 'disk.wipe'),
  dmsetup: verbs({ 'remove|remove_all|wipe_table': 'resource.infrastructure' }),
  zpool: verbs({ 'destroy|labelclear': 'disk.wipe' }),
  zfs: verbs({ 'destroy|rollback': 'resource.data' }, { dryRun: '-n' }),
  btrfs: verbs({ 'sub* del*': 'resource.data', 'device remove|delete': 'resource.data' }),
  diskutil: verbs({
    'erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat': 'disk.wipe',
    'apfs delete*|erase*': 'disk.wipe',
  }),
  asr: verbs({ 'restore --erase': 'disk.wipe' }),
};
