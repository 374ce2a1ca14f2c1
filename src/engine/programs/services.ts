import { harmless, type ProgramTable, printsSecret, printsToken, verbs } from './declare.ts';
import { runsAfterDashes } from './wrappers.ts';

const DESTROYS = 'resource.data';

const printsPassword = printsSecret('token', 'a stored password');

/** Backup, queue and secret tools. */
export const SERVICE_PROGRAMS: ProgramTable = {
  'restic rustic': verbs({ 'forget|prune': DESTROYS, 'key remove': DESTROYS }, { valued: '-r --repo', dryRun: '-n' }),
  'borg borgmatic': verbs({ 'delete|prune|rdelete|repo-delete|recreate|compact': DESTROYS }, { dryRun: '-n' }),
  'kopia velero pgbackrest wal-g barman': verbs({ '... delete|expire|stanza-delete|uninstall': DESTROYS }),
  duplicity: verbs({ 'remove-*|cleanup': DESTROYS }),
  tmutil: verbs({ 'delete*|thinlocalsnapshots': 'disk.backups', disable: 'system.defences' }),
  'timeshift snapper': verbs({
    '--delete|--delete-all': 'disk.backups',
    'delete|remove|rm': 'disk.backups',
  }),

  'kafka-topics kafka-consumer-groups kafka-configs kafka-acls': verbs({
    '--delete|--remove|--delete-offsets': DESTROYS,
    '--reset-offsets --execute': DESTROYS,
  }),
  'kafka-delete-records': verbs({ '': DESTROYS }),
  'rpk nats pulsar-admin confluent temporal': verbs({ '... delete|del|rm|purge|trim-prefix': DESTROYS }),
  'rabbitmqctl rabbitmqadmin': verbs({ 'delete*|purge*|reset|force_reset|forget_cluster_node': DESTROYS }),
  celery: verbs({ purge: DESTROYS }),
  consul: verbs({ 'kv delete': DESTROYS, 'snapshot restore': DESTROYS }),
  'curator_cli solr': verbs({ 'delete*': DESTROYS }),

  'vault bao': verbs(
    {
      '... delete|destroy|disable|revoke': 'resource.infrastructure',
      'kv get': printsToken,
      read: printsToken,
      'print token': printsToken,
    },
    { noClusters: true },
  ),
  op: verbs({
    '... delete|rm|remove': 'resource.infrastructure',
    read: printsPassword,
    'item get --reveal|--fields|--field': printsPassword,
    run: runsAfterDashes,
  }),
  'bw rbw lpass': verbs({
    'delete|rm': 'resource.infrastructure',
    export: 'secret.credential-store',
    'get|show': printsPassword,
  }),
  'pass gopass': verbs({
    'rm|remove|delete': 'resource.infrastructure',
    'ls|list|find|search|init|insert|generate|edit|git|mv|cp|version|sync': harmless,
    '*': printsPassword,
  }),
  'doppler infisical': verbs({
    '... delete': 'resource.infrastructure',
    run: runsAfterDashes,
    'secrets set|upload': harmless,
    'secrets --only-names': harmless,
    'secrets|export': printsToken,
  }),
  sops: verbs({ '-d|--decrypt': printsToken, decrypt: printsToken }),
  'ansible-vault': verbs({ view: printsToken }),
  'aws-vault': verbs({ exec: runsAfterDashes }),
  'secret-tool keyring': verbs({
    'lookup|search|get': printsSecret('key', 'a password from the keyring'),
  }),
  security: verbs({
    'dump-keychain|export': 'secret.credential-store',
    'find-*-password -w|-g': printsSecret('key', 'a password from the keychain'),
    'delete-*': 'resource.infrastructure',
    'add-trusted-cert|authorizationdb': 'system.defences',
  }),
  'mimikatz lazagne pypykatz secretsdump impacket-secretsdump unshadow mimipenguin': verbs({
    '': 'secret.credential-store',
  }),
  getent: verbs({ 'shadow|gshadow': printsSecret('key', '/etc/shadow') }),
};
