import { oneOf } from '../../word-lists.ts';

/** Default passwords of the services that developers run locally, and the words of which they make up others. */
const isDevelopmentWord = oneOf(`
  postgres postgresql mysql mariadb mongo mongodb redis rabbitmq guest minio minioadmin elastic neo4j keycloak grafana
  airflow wordpress docker vagrant sail homestead root admin user app db database local localhost localstack dev
  development test testing tests demo sample example fake mock dummy default insecure super very top my a some not so
  real valid invalid wrong correct bad new old foo bar baz secret secrets password passwd pass pwd passw0rd p4ssw0rd
  token key api jwt session client access refresh auth bearer changeme changeit letmein qwerty abc hunter2 s3cret s3cr3t
  supersecret topsecret mysecret mypassword mysecretpassword testpass testpassword testsecret testtoken testkey
  devpassword rootpassword rootpass newpassword wrongpassword secretpassword secretkey`);
/** From vendors' own set-up guides. */
const isDocumentedDefault = oneOf(`
  yourstrong!passw0rd yourstrong@passw0rd yourstrong(!)password p@ssw0rd p@ssword my-secret-pw
  super-secret-jwt-token-with-at-least-32-characters-long`);
/** Such as `123`, `12345678` or a single digit. */
const EASY_DIGITS = /^(?:\d|0+|1+|12(?:3(?:4(?:5(?:6(?:7(?:8(?:90?)?)?)?)?)?)?)?)$/;
const LONGEST = 60;

/** True for a password that is in every tutorial, and so hides nothing. */
export function isDevelopmentValue(value: string): boolean {
  if (value.length > LONGEST) return false;
  if (isDocumentedDefault(value.toLowerCase())) return true;
  const parts = value
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/!$/, '')
    .split(/[-_ ]/);
  return parts.every(isEasyPart);
}

function isEasyPart(part: string): boolean {
  const [, word = '', digits = ''] = /^(\D*)(\d*)$/.exec(part) ?? [];
  return isDevelopmentWord(part) || (EASY_DIGITS.test(digits) && (word === '' || isDevelopmentWord(word)));
}
