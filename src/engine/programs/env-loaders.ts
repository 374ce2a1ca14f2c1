import { cascadeOf, noteEnvFiles } from '../databases/env-files.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { concat, split, texts, type Value } from '../interpreter/value.ts';
import { UNKNOWN } from '../paths/resolve.ts';
import { printsSetting } from './clouds/carried.ts';
import { CONTAINS_COMMAND, type Handler, type ProgramTable, printsToken, program, verbs } from './declare.ts';
import { runsAfterDashes, runWithVariables } from './wrappers.ts';

const OVERRIDES = '-o --override --overload --overwrite';

function pathsIn(lists: readonly Value[], usual: readonly string[] = ['.env']): readonly string[] {
  return lists.length > 0 ? texts(lists.flatMap((list) => split(list, ','))) : usual;
}

/** Where files override, the last one wins; otherwise the first does. */
function load(invocation: Invocation, paths: readonly string[], { overrides }: { overrides: boolean }): void {
  noteEnvFiles(invocation, overrides ? paths.toReversed() : paths, overrides ? 'overriding' : 'wrapper');
}

/** Node's dotenv-cli, Ruby's dotenv and python-dotenv all go by this name. The last has a verb, and overrides. */
const dotenv: Handler = (invocation, options, operands) => {
  const isPython = operands[0]?.text === 'run';
  const environment = options.value('-c')?.text.replace(/^--$/, '');
  const paths = pathsIn(options.values('-e -f --file'), options.has('-c') ? cascadeOf(environment) : undefined);
  const variants = environment && options.has('-e') ? paths.map((path) => `${path}.${environment}`) : [];
  load(invocation, [...variants, ...paths], { overrides: isPython || options.has(OVERRIDES) });
  const isOwnWord = ({ text }: Value): boolean => ['run', '--', '--override', '--no-override'].includes(text);
  const commandAt = operands.findIndex((word) => !isOwnWord(word));
  if (commandAt >= 0) runWithVariables(invocation, [...options.values('-v'), ...operands.slice(commandAt)]);
};

const dotenvx: Handler = (invocation, options, command) => {
  const usual = options.has('--convention') ? cascadeOf(invocation.context.exported('NODE_ENV')?.text) : undefined;
  load(invocation, pathsIn(options.values('-f --env-file'), usual), { overrides: options.has(OVERRIDES) });
  runWithVariables(invocation, [...options.values('-e --env'), ...command]);
};

const envCmd: Handler = (invocation, options, command) => {
  // An environment is a section of a settings file that we do not read.
  const paths = options.has('-e --environments') ? [UNKNOWN] : pathsIn(options.values('-f --file'));
  load(invocation, paths, { overrides: true });
  runWithVariables(invocation, command);
};

/** For `foreman run` and its ports. */
export const runsWithEnvFile: Handler = (invocation, options, command) => {
  load(invocation, pathsIn(options.values('-e --env')), { overrides: true });
  invocation.run(command);
};

/** Programs that run a command with variables from a file or a store. */
export const ENV_LOADER_PROGRAMS: ProgramTable = {
  dotenv: program({ valued: '-e -f --file -c -v -p', flags: `${OVERRIDES} --debug`, stopsAtOperand: true }, dotenv),
  dotenvx: verbs(
    {
      run: dotenvx,
      'get *': (invocation, options) => printsSetting(invocation, options, options.operands.slice(1)),
      'get|keypair': printsToken,
      'decrypt --stdout': printsToken,
    },
    {
      valued: `-f --env-file -e --env -fk --env-keys-file -fv --env-vault-file -k --key --format --convention -l
        --log-level --ignore`,
      flags: `${OVERRIDES} -a --all -pp --pretty-print --strict --stdout -q --quiet -v --verbose -d --debug`,
      noClusters: true,
      byVerb: { run: CONTAINS_COMMAND },
    },
  ),
  'env-cmd': program(
    {
      valued: '-f --file -e --environments -r --rc-file',
      flags: '-x --expand-envs --fallback --silent --use-shell --verbose',
      stopsAtOperand: true,
    },
    envCmd,
  ),
  'foreman honcho nf': verbs(
    { run: runsWithEnvFile },
    { valued: '-e --env -f --procfile -d --root', byVerb: { run: CONTAINS_COMMAND } },
  ),
  envchain: program({ stopsAtOperand: true }, (invocation, _options, [, ...command]) => invocation.run(command)),
  teller: verbs({ run: runsAfterDashes }),
  phase: verbs(
    { run: (invocation, _options, command) => invocation.shell(concat(command, ' ')) },
    { valued: '--env --app --app-id --path --tags', byVerb: { run: CONTAINS_COMMAND } },
  ),
};
