import { concat, ENVIRONMENT } from '../../interpreter/value.ts';
import { readSql } from '../../readers/sql.ts';
import { isSecretName } from '../../redact/secret-names.ts';
import { type Handler, printsToken } from '../declare.ts';
import { runRemotely } from '../remote.ts';

// What a service's command line carries to it, or back.

/** Addresses that usually have a password in them. */
const CONNECTION_STRING = /(?:database|postgres|mysql|mongo|redis|amqp).{0,12}ur[il]|connection.?string/i;

/** For a verb that runs a command on a server. It comes after `--`, or in one of these options. */
export function runsOnServer(names: string): Handler {
  return (invocation, options) => {
    for (const command of options.values(names)) runRemotely(invocation, [command]);
    if (options.afterDashes || !options.has(names)) runRemotely(invocation, options.afterDashes ?? []);
  };
}

/** For a verb that runs SQL, which comes in one of these options, or in a file that one of those names, or as input. */
export function runsSql(names: string, fileNames = ''): Handler {
  return (invocation, options) => {
    const files = options.values(fileNames).map((file) => invocation.readText(file));
    const given = [...options.values(names), ...files];
    readSql(invocation, given.length > 0 ? concat(given, ';\n') : invocation.stdin);
  };
}

/** For a verb that lists a hosted app's variables with their values. */
export const printsEnvironment: Handler = (invocation) => invocation.print(ENVIRONMENT);

/** For a verb that prints the setting that its operand names, which is a secret or not by that name. */
export const printsSetting: Handler = (invocation, options, [name]) => {
  const text = name?.text.slice(-100) ?? '';
  if (isSecretName(text) || CONNECTION_STRING.test(text)) printsToken(invocation, options, []);
};
