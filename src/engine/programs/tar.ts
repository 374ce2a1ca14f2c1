import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { NULL_STREAM } from '../interpreter/streams.ts';
import { concat, derivedFrom, EMPTY, literal, split, type Value, withText } from '../interpreter/value.ts';
import { isRemotePath } from '../interpreter/written-paths.ts';
import { type Handler, type ProgramSpec, program } from './declare.ts';
import { membersOf, pack, unpackInto } from './packing.ts';

/** A longer first word is no cluster of tar's flags. */
const MAX_CLUSTER_LENGTH = 16;
const LETTERS_WITH_VALUE = 'fCTXbIFgKNV';
const FOLDER = '-C --directory --cd';
const COMMANDS = '-I --use-compress-program -F --info-script --new-volume-script --rsh-command';
const ADDS = '-r --append -u --update -A --catenate --concatenate';

/** GNU's tar and BSD's. They differ on whether `-s`, `-H` and `-L` take a value. */
const TAR_OPTIONS: ProgramSpec = {
  valued: `${FOLDER} ${COMMANDS} -f --file -T --files-from -X --exclude-from --exclude --include --add-file -g
    --to-command --level
    --listed-incremental --hole-detection --exclude-ignore --exclude-ignore-recursive --exclude-tag --exclude-tag-all
    --exclude-tag-under --group --group-map --mode --mtime --owner --owner-map --sort --xattrs-exclude --xattrs-include
    --tape-length --rmt-command --volno-file -b --blocking-factor --record-size --format -V --label -K --starting-file
    --newer-mtime -N --newer --after-date --suffix --strip-components --transform --xform --checkpoint-action --index-file
    --quote-chars --quoting-style --warning --pax-option --sparse-version --options --uid --gid --uname --gname`,
  flags: `${ADDS} -c --create --delete -d --diff --compare --test-label -t --list -x --extract --get --check-device -G
    --incremental --ignore-failed-read -n --seek --occurrence -S --sparse --exclude-backups --exclude-caches --exclude-vcs
    --exclude-caches-all --exclude-caches-under --exclude-vcs-ignores --null --recursion --unquote --verbatim-files-from
    --anchored --ignore-case --wildcards --wildcards-match-slash --keep-directory-symlink --keep-newer-files -k
    --keep-old-files --one-top-level --overwrite --overwrite-dir --recursive-unlink --remove-files --skip-old-files -U
    --unlink-first -W --verify --ignore-command-error -O --to-stdout --atime-preserve --clamp-mtime -m --touch -p
    --delay-directory-restore --numeric-owner --preserve-permissions --same-permissions --same-owner --preserve-order
    --same-order --acls --selinux --xattrs --force-local -M --multi-volume -B --read-full-records -i --ignore-zeros --posix
    --old-archive --portability -a --auto-compress -j --bzip2 -J --xz --lzip --lzma --lzop --zstd -z --gzip --gunzip -Z
    --ungzip --compress --uncompress --backup --hard-dereference -h --dereference --one-file-system -P --absolute-names
    --checkpoint --full-time -l --check-links -R --block-number --show-defaults --show-omitted-dirs --show-stored-names
    --show-transformed-names --totals --utc -v --verbose -w --interactive --confirmation -o --restrict --usage -q -y`,
  abbreviates: '',
};

/** Members that are found from one folder. */
interface Group {
  readonly inFolder: Invocation;
  readonly members: Value[];
}

/** Each `-C` holds for the members after it, and is relative to the one before. */
function groupsOf(invocation: Invocation, options: Options): Group[] {
  const folders = options.values(FOLDER);
  const operands = new Set(options.operands);
  let group: Group = { inFolder: invocation, members: [] };
  const groups = [group];
  for (const word of invocation.args) {
    const folder = folders[groups.length - 1];
    if (operands.has(word)) {
      group.members.push(word);
    } else if (folder && (word === folder || (word.text.startsWith('-') && word.text.endsWith(folder.text)))) {
      invocation.countStep();
      group = { inFolder: group.inFolder.elsewhere({ folder, stdout: invocation.context.stdout }), members: [] };
      groups.push(group);
    }
  }
  const lists = options.values('-T --files-from').flatMap((list) => split(invocation.read(list), '\n'));
  for (const member of [...options.values('--add-file'), ...lists]) group.members.push(member);
  return groups;
}

function followCommands(invocation: Invocation, options: Options): void {
  const actions = options.values('--checkpoint-action').filter(({ text }) => text.startsWith('exec='));
  const commands = actions.map((action) => withText(action, action.text.slice('exec='.length)));
  for (const command of [...options.values(COMMANDS), ...commands])
    invocation.shell(command, { stdin: EMPTY, stdout: NULL_STREAM });
}

function extract(invocation: Invocation, options: Options, groups: readonly Group[]): void {
  const archive = options.value('-f --file');
  const content = archive ? invocation.read(archive) : invocation.stdin;
  const command = options.value('--to-command');
  if (command || options.has('-O --to-stdout')) {
    const members = membersOf(invocation, content, options.operands);
    if (command) invocation.shell(command, { stdin: members });
    else invocation.print(members);
    return;
  }
  const named = groups.filter(({ members }) => members.length > 0);
  for (const { inFolder, members } of named.length > 0 ? named : groups.slice(-1)) {
    if (options.has('--recursive-unlink')) for (const member of members) inFolder.remove(member, { recursive: true });
    const isAbsolute = options.has('-P --absolute-names') && members.some(({ text }) => text.startsWith('/'));
    unpackInto(inFolder, isAbsolute ? literal('/') : undefined, content, members);
  }
}

function create(invocation: Invocation, options: Options, groups: readonly Group[]): void {
  const archive = options.value('-f --file');
  const recursive = options.last('--recursion --no-recursion') !== '--no-recursion';
  const content = derivedFrom(concat(groups.map(({ inFolder, members }) => pack(inFolder, members, { recursive }))));
  if (archive && isRemotePath(archive.text) && !options.has('--force-local')) invocation.send(content);
  else if (archive && options.has(ADDS)) invocation.write(archive, content, 'append');
  else invocation.output(archive, content);
  if (!options.has('--remove-files')) return;
  for (const { inFolder, members } of groups) for (const member of members) inFolder.remove(member, { recursive });
}

const archiveFiles: Handler = (invocation, options) => {
  followCommands(invocation, options);
  for (const file of options.values('--index-file --volno-file -g --listed-incremental')) invocation.write(file);
  if (options.has('-x --extract --get')) extract(invocation, options, groupsOf(invocation, options));
  else if (options.has(`-c --create ${ADDS}`)) create(invocation, options, groupsOf(invocation, options));
  else if (options.has('--delete')) invocation.edit(options.value('-f --file') ?? EMPTY);
};

const tarWithDashes = program(TAR_OPTIONS, archiveFiles);

/** The first word may be a cluster with no dash, whose letters take their values in order: `tar czf out.tgz`. */
export function tar(invocation: Invocation): void {
  const [first, ...rest] = invocation.args;
  if (!first || first.text.startsWith('-') || first.text.length > MAX_CLUSTER_LENGTH) {
    tarWithDashes(invocation);
    return;
  }
  const spelledOut = [...first.text].flatMap((letter) => [
    literal(`-${letter}`),
    ...(LETTERS_WITH_VALUE.includes(letter) ? rest.splice(0, 1) : []),
  ]);
  tarWithDashes(invocation.elsewhere({}, [...spelledOut, ...rest]));
}
