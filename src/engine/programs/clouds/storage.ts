import { concat, unknownFrom } from '../../interpreter/value.ts';
import { isRemotePath } from '../../interpreter/written-paths.ts';
import { type Handler, type ProgramTable, printsSecret, printsToken, uploads, verbs } from '../declare.ts';
import { mirrors, moves, printsObject, sendsInput, transfers } from './transfers.ts';

const DESTROYS = 'resource.data';

/** rclone takes a path on this machine wherever it takes a remote. */
const purges: Handler = (invocation, _options, [path]) => {
  if (path && !isRemotePath(path.text)) invocation.remove(path, { recursive: true });
  invocation.act(DESTROYS);
};

const rclone = verbs(
  {
    'purge|delete': purges,
    'deletefile|cleanup|dedupe': DESTROYS,
    'backend cleanup|cleanup-hidden': DESTROYS,
    'sync|bisync': mirrors,
    'copy|copyto': transfers,
    'move|moveto': moves,
    rcat: sendsInput,
    cat: printsObject,
    copyurl: (invocation, _options, [url, file]) => invocation.output(file, unknownFrom('download', url?.text ?? '')),
    'config show|dump': printsSecret('key', "rclone's stored credentials"),
    reveal: printsToken,
  },
  {
    valued: `--config --exclude --exclude-from --include --include-from -f --filter --filter-from --files-from --min-age
      --max-age --min-size --max-size --max-depth --max-delete --transfers --checkers --bwlimit --backup-dir --suffix
      --log-file --log-level --stats --retries --timeout --tpslimit`,
    flags: `-n --dry-run -v --verbose -q --quiet -P --progress -i --interactive -c --checksum -u --update -L --copy-links
      -l --links -M --metadata -I --ignore-times --ignore-existing --ignore-errors --size-only --fast-list --rmdirs
      --delete-after --delete-before --delete-during --delete-excluded --delete-empty-src-dirs --create-empty-src-dirs
      --track-renames --resync --stats-one-line -R --recursive`,
    dryRun: '-n -h',
  },
);

export const STORAGE_PROGRAMS: ProgramTable = {
  rclone,
  's3cmd s4cmd s5cmd ossutil coscli': verbs(
    {
      'rm|rb|del|expire': DESTROYS,
      'sync|dsync --delete|--delete-removed': mirrors,
      'cp|mv|put|get|sync|dsync': transfers,
      cat: printsObject,
      pipe: sendsInput,
    },
    {
      valued: '-c --config --exclude --include --endpoint-url --profile',
      abbreviates: '-r --recursive -f --force -v -P --acl-public --delete --delete-removed',
      // For s5cmd, this means "no clobber" here.
      byVerb: { 'cp|mv': { abbreviates: '-n', ignoresDryRun: true } },
      dryRun: '-n',
    },
  ),
  b2: verbs({
    'rm|delete-*|delete_*': DESTROYS,
    'bucket|file|key delete': DESTROYS,
    'sync --delete': mirrors,
    sync: transfers,
    'upload-file': (invocation, options, [, ...files]) => uploads(invocation, options, files.slice(0, 1)),
    'file upload': (invocation, options, [, ...files]) => uploads(invocation, options, files.slice(0, 1)),
    'account get': printsToken,
  }),
  'mc mcli': verbs(
    {
      'rm|rb': DESTROYS,
      'mirror --remove': mirrors,
      'cp|mv|put|mirror': transfers,
      'find --exec': (invocation, options) => invocation.shell(concat(options.values('--exec'), '\n')),
      pipe: sendsInput,
      cat: printsObject,
      'admin|ilm|replicate ... remove|rm|delete': 'resource.infrastructure',
    },
    {
      valued: '--exec',
      abbreviates: '-r --recursive --force --overwrite --remove -q --quiet --json --insecure',
      finalVerbs: 'add create ls list info',
      dryRun: '--fake',
    },
  ),
  'hdfs hadoop': verbs({ 'dfs|fs -rm|-rmr|-expunge': DESTROYS, 'namenode -format': DESTROYS }, { noClusters: true }),
  'ceph rados rbd radosgw-admin gluster': verbs(
    { '... rm|remove|delete|purge|destroy|rmpool': DESTROYS },
    { finalVerbs: 'ls list info create get stat status' },
  ),
  dvc: verbs({ 'gc -c|--cloud': DESTROYS, destroy: DESTROYS }, { dryRun: '--dry' }),
};
