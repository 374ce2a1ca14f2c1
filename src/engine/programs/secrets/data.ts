import type { SecretTable } from './declare.ts';

/** Databases, queues and directories. */
export const dataSecrets = (): SecretTable => ({
  'mysql mariadb mysqldump mariadb-dump mysqlimport mysqlshow mysqlcheck mysqlpump mysqlbinlog mysqlslap mysqlsh': {
    attached: '-p --password',
  },
  'mysql_upgrade mariadb-upgrade mariadb-check mariadb-import mariadb-show': { attached: '-p --password' },
  'mysqladmin mariadb-admin': { attached: '-p --password', keywords: 'password' },
  mysql_config_editor: { stdin: 'all' },
  'sqlite3 sqlcipher': { word: /pragma (?:re)?key ?= ?["']([^"']+)/i },
  'mycli mydumper myloader xtrabackup mariabackup mytop': { options: '-p' },
  'psql pg_dump pg_dumpall pg_restore pg_basebackup createdb dropdb createuser': { harmless: '--password' },
  'mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop mongofiles': {
    options: '-p',
    word: /(?:\.(?:auth|changeUserPassword)\([^,)]{1,80},|\bpwd:) *["']([^"']+)/,
  },
  'redis-cli valkey-cli keydb-cli redis-benchmark valkey-benchmark iredis': [
    { options: '-a', keywords: 'requirepass masterauth', inputLine: /^auth (?:\S+ )?(\S+)$/i },
    { when: 'auth', operand: -1, valued: '-h -p -n -u' },
    { when: 'acl setuser', word: /^[><](.+)/ },
  ],
  'sqlcmd osql bcp mssql-cli tsql sqsh': { options: '-P -z -Z' },
  'isql iusql': { options: '-P', operand: 2, valued: '-S -U -D -i -o -P' },
  'sqlplus sql sqlldr expdp impdp exp imp rman dgmgrl': { word: /^(?:\w+=)?[\w#$]+\/(?![\w/-]+\.sql$)([^@]+)/ },
  db2: { keywords: 'using' },
  'cqlsh cypher-shell beeline hdbsql couchbase-cli cbq cbimport cbexport cbbackupmgr nebula-console': { options: '-p' },
  nodetool: { options: '-pw' },
  vsql: { options: '-w' },
  'neo4j-admin': { keywords: 'set-initial-password' },
  influx: { options: '-t -p', noClusters: true },
  etcdctl: [{ logins: '--user' }, { when: 'user add', word: /^[\w.-]+:([^/].*)/ }],
  rabbitmqctl: { when: 'add_user|change_password|authenticate_user', operand: 1, valued: '-n' },
  rabbitmqadmin: { options: '-p' },
  'mosquitto_pub mosquitto_sub mosquitto_rr mosquitto_ctrl mqttx': { options: '-P' },
  mosquitto_passwd: { when: '-b', operand: 2, valued: '-H' },
  'ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare ldapmodrdn': { options: '-w', flags: 'xLZvc' },
  ldappasswd: { options: '-w -s -a', flags: 'xZv' },
  slappasswd: { options: '-s' },
  'mc mcli': [
    { when: 'alias set|config host add', operand: 3, valued: '--api --path' },
    { when: 'admin user add', operand: 2 },
  ],
  'elasticsearch-users': { options: '-p' },
  'elasticsearch-keystore kibana-keystore': { when: 'add', stdin: 'all' },
  'grafana-cli grafana': { keywords: 'reset-admin-password' },
  splunk: { logins: '-auth', noClusters: true },
});
