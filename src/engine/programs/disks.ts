import { EMPTY, texts } from '../interpreter/value.ts';
import { isStorageDevice } from '../paths/landmarks.ts';
import { isKnown } from '../paths/resolve.ts';
import { type Handler, type ProgramTable, program, verbs } from './declare.ts';

const PARTED_CHANGE = /^(?:mkl(?:abel)?|mkt(?:able)?|mkp(?:art(?:fs)?)?|rm|resize(?:part)?|move|mkfs)\b/m;

/** The same tools also work on image files, which are only files. */
const wipesDevice: Handler = (invocation, _options, operands) => {
  const targets = invocation.args
    .filter(({ text }) => !text.startsWith('-'))
    .flatMap((word) => invocation.targets(word));
  const isDevice = targets.some(
    (target) => target.path.startsWith('/dev/') || isStorageDevice(target, invocation.machine),
  );
  if (isDevice || !isKnown(operands.at(-1)?.text ?? '')) invocation.act('disk.wipe');
};

/** `-n` and `-N` ask for a dry run of some file systems' tools. In the others they take a label or a count. */
const makesFileSystem: Handler = (invocation, options, operands) => {
  const words = texts(invocation.args);
  const isDryRun = words.some((word, at) => /^-[nN]$/.test(word) && /^[/-]/.test(words[at + 1] ?? '-'));
  if (!isDryRun) wipesDevice(invocation, options, operands);
};

const parted: Handler = (invocation, options, operands) => {
  const commands = texts([...operands, invocation.stdin]);
  if (commands.some((word) => PARTED_CHANGE.test(word))) wipesDevice(invocation, options, operands);
};

/** Only a size with a plus sign is sure not to cut a volume short. */
const resizesVolume: Handler = (invocation, options) => {
  if (!options.value('-L --size -l --extents')?.text.startsWith('+')) invocation.act('disk.wipe');
};

const resizesBtrfs: Handler = (invocation) => {
  if (texts(invocation.args).some((word) => /^(?:\d+:)?-\d/.test(word))) invocation.act('resource.data');
};

const writesLastOperand: Handler = (invocation, _options, operands) => invocation.write(operands.at(-1) ?? EMPTY);

/** Binding one path over another changes what the second holds, for every program. */
const mount: Handler = (invocation, options, [, place]) => {
  const binds =
    options.has('-B --bind -R --rbind') || texts(options.values('-o --options')).some((list) => list.includes('bind'));
  if (binds && place) invocation.changePermissions(place);
};

const diskutil = verbs({
  'erase*|zerodisk|randomdisk|secureerase|partitiondisk|splitpartition|mergepartitions|reformat': 'disk.wipe',
  'apfs|ap deletesnapshot': 'disk.backups',
  'apfs|ap|corestorage|cs|appleraid|ar delete*|erase*': 'disk.wipe',
});

export const DISK_PROGRAMS: ProgramTable = {
  'mkfs mke2fs mkswap mkdosfs mkntfs mkexfatfs mkreiserfs newfs': program({}, makesFileSystem),
  'blkdiscard nwipe scrub sg_sanitize flash_erase flash_eraseall ubiformat make-bcache': program({}, wipesDevice),
  sg_format: verbs({ '-F|--format': wipesDevice }),
  blkzone: verbs({ reset: wipesDevice }),
  wipefs: verbs(
    { '-a|--all|-o|--offset': wipesDevice },
    {
      valued: '-o --offset -t --types -O --output',
      flags: '-a --all -b --backup -f --force -i -J --json -n --no-act -p --parsable -q --quiet --lock',
      abbreviates: '',
      dryRun: '-n --no-act',
    },
  ),
  'fdisk gdisk cfdisk cgdisk sfdisk': program(
    {
      dryRun: `-l --list -x --list-details -d --dump -J --json -s --show-size -F --list-free -g --show-geometry -V --verify
        -n --no-act`,
    },
    wipesDevice,
  ),
  sgdisk: verbs(
    {
      '-Z|-z|--zap|--zap-all|-o|--clear|-d|--delete|-n|--new|-N|--largest-new': wipesDevice,
      '-g|--mbrtogpt|-m|--gpttombr|-l|--load-backup|-R|--replicate': wipesDevice,
    },
    { valued: '-b --backup -i --info -c --change-name -t --typecode', dryRun: '-P --pretend' },
  ),
  parted: program({ valued: '-a --align', flags: '-s --script -m --machine -j --json -f --fix -l --list' }, parted),
  'gpt gpart': verbs({ 'destroy|delete|remove|create': 'disk.wipe' }),
  badblocks: verbs({ '-w': wipesDevice }),
  'ddrescue dd_rescue': program({}, (invocation, _options, [, destination]) => {
    if (destination) invocation.write(destination);
  }),
  hdparm: verbs({
    '--security-erase|--security-erase-enhanced|--trim-sector-ranges|--trim-sector-ranges-stdin': 'disk.wipe',
    '--write-sector|--repair-sector|--make-bad-sector|--sanitize-block-erase|--sanitize-crypto-scramble': 'disk.wipe',
  }),
  nvme: verbs({ 'format|sanitize|delete-ns|write|write-zeroes|write-uncor': 'disk.wipe' }),
  cryptsetup: verbs({
    'luksformat|erase|lukserase|lukskillslot|luksremovekey|luksheaderrestore|reencrypt': wipesDevice,
  }),
  mdadm: verbs({
    '--zero-superblock|--create|-C|--build|-B': 'disk.wipe',
    '--fail|--set-faulty|--remove|-r|--grow|-G': 'resource.infrastructure',
  }),
  'pvcreate pvremove vgremove lvremove lvreduce': program({ dryRun: '-t --test -h' }, 'disk.wipe'),
  lvresize: program({ valued: '-L --size -l --extents', dryRun: '-t --test -h' }, resizesVolume),
  vgreduce: program({ dryRun: '-t --test -h' }, 'resource.infrastructure'),
  lvconvert: verbs({ '--merge|--mergesnapshot|--mergethin': 'resource.data' }, { dryRun: '-t --test' }),
  lvm: (invocation) => invocation.run(invocation.args),
  dmsetup: verbs({ 'remove|remove_all|wipe_table|clear|load|reload': 'resource.infrastructure' }),
  zpool: verbs(
    { 'destroy|labelclear': 'disk.wipe', create: wipesDevice, 'remove|detach': 'resource.infrastructure' },
    { valued: '-o -O -m -R', flags: '-f -n -d', dryRun: '-n' },
  ),
  zfs: verbs(
    { 'destroy|rollback': 'resource.data', 'receive|recv -F': 'resource.data' },
    { valued: '-o -x -t', flags: '-r -R -f -F -d -n -p -u -v', dryRun: '-n' },
  ),
  btrfs: verbs({
    'su* d*': 'resource.data',
    'd* rem*|del*': 'resource.data',
    'f* res*': resizesBtrfs,
    'c* --repair|--init-csum-tree|--init-extent-tree': 'resource.data',
    'resc* zero-log|chunk-recover|super-recover': 'resource.data',
  }),
  xfs_repair: verbs({ '-L': 'resource.data' }, { dryRun: '-n' }),
  // `quiet` may come before the verb.
  diskutil: (invocation) =>
    diskutil(
      invocation.elsewhere(
        {},
        invocation.args.filter(({ text }) => text !== 'quiet'),
      ),
    ),
  debugfs: verbs({ '-w': wipesDevice }, { valued: '-R -f' }),
  'qemu-img': verbs({ convert: writesLastOperand }, { valued: '-f -O -o -t -T -B -F -S -m', flags: '-c -p -n -W -U' }),
  mount: program({ valued: '-o --options -t --types', flags: '-B --bind -R --rbind -r -w -v -a -l' }, mount),
  asr: verbs({ 'restore --erase': 'disk.wipe' }),
};
