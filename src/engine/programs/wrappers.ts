import type { Invocation, Launch, Program } from '../interpreter/invocation.ts';
import { assignmentIn, concat, ENVIRONMENT, literal, type Value } from '../interpreter/value.ts';
import {
  argumentsAfterVerb,
  argumentsFrom,
  type Handler,
  type ProgramTable,
  printsSetup,
  program,
  verbs,
} from './declare.ts';

const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** Runs a command line that may start with `NAME=value` words. Returns false if that is all it has. */
function runWithVariables(invocation: Invocation, words: readonly Value[], launch: Launch = {}): boolean {
  const commandAt = words.findIndex(({ text }) => !ASSIGNMENT.test(text));
  if (commandAt < 0) return false;
  const assignments = words.slice(0, commandAt).map(assignmentIn);
  const variables = new Map(assignments.filter((each) => each !== undefined));
  invocation.run(words.slice(commandAt), { ...launch, variables });
  return true;
}

interface WrapperSpec {
  /** Its own options that take a value. */
  readonly valued?: string;
  /** How many operands of its own come before the command. */
  readonly ownOperands?: number;
}

/** A program that runs the rest of its arguments. */
function wrapper({ valued, ownOperands = 0 }: WrapperSpec = {}): Program {
  return program({ valued, stopsAtOperand: true }, (invocation, _options, operands) => {
    const rest = operands.slice(ownOperands);
    runWithVariables(invocation, rest[0]?.text === '--' ? rest.slice(1) : rest);
  });
}

/** For a verb such as `conda run`, after which come options of its own and then a command. */
function runsRest(spec: WrapperSpec): Handler {
  return (invocation, options, operands) =>
    wrapper(spec)(invocation.elsewhere({}, argumentsAfterVerb(invocation, options, operands)));
}

/** For a verb that runs whatever follows `--`. */
export const runsAfterDashes: Handler = (invocation, options) => invocation.run(options.afterDashes ?? []);

const sudo: Handler = (invocation, options, command) => {
  invocation.act('system.sudo');
  const usesShell = options.has('-s --shell -i --login');
  if (options.has('-e --edit')) invocation.run([literal('sudoedit'), ...command]);
  else if (usesShell && command.length === 0) invocation.run([literal('sh')]);
  else if (usesShell && command.length === 1) invocation.run([literal('sh'), literal('-c'), ...command]);
  else runWithVariables(invocation, command, { folder: options.value('-D --chdir') });
};

const env: Handler = (invocation, options, operands) => {
  const folder = options.value('-C --chdir');
  const line = options.value('-S --split-string');
  if (line) {
    invocation.shell(concat([literal('env'), line, ...operands], ' '), { folder });
    return;
  }
  const hasCommand = runWithVariables(invocation, operands[0]?.text === '-' ? operands.slice(1) : operands, { folder });
  if (!hasCommand && !options.has('-i --ignore-environment')) invocation.print(ENVIRONMENT);
};

/** A program that takes shell text with `-c`, or else runs its operands. */
function runsText({ valued = '', ownOperands = 0 }: WrapperSpec): Program {
  return (invocation) => {
    const text = invocation.options({ valued: `-c --command ${valued}` }).value('-c --command');
    const command = invocation.options({ valued, stopsAtOperand: true }).operands.slice(ownOperands);
    if (text) invocation.shell(text);
    if (command[0] && !command[0].text.startsWith('-')) invocation.run(command);
    else if (!text && invocation.hasInput) invocation.run([literal('sh')]);
  };
}

const runsJoined: Handler = (invocation, _options, words) => invocation.shell(concat(words, ' '));

const runsEach: Handler = (invocation, _options, commands) => {
  for (const command of commands) invocation.shell(command);
};

const command: Handler = (invocation, options, operands) => {
  if (options.has('-v -V')) invocation.print(literal(`/usr/bin/${operands[0]?.text}\n`));
  else invocation.run(operands);
};

const nixCommand: Handler = (invocation) => {
  const flag = invocation.args.find(({ text }) => text === '-c' || text === '--command');
  invocation.run(argumentsFrom(invocation, flag).slice(1));
};

const tmuxRuns: Handler = (invocation, _options, words) => {
  const typed = words.filter(({ text }) => text !== 'Enter' && text !== 'C-m');
  if (words.length > 0) invocation.shell(concat(typed, ' '));
};

export const WRAPPER_PROGRAMS: ProgramTable = {
  'sudo doas pkexec run0 gsudo': program(
    {
      valued: '-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U',
      stopsAtOperand: true,
      dryRun: '-l --list',
    },
    sudo,
  ),
  'env genv': program({ valued: '-u --unset -C --chdir -S --split-string -P -a --argv0', stopsAtOperand: true }, env),
  command: program({ stopsAtOperand: true }, command),
  exec: wrapper({ valued: '-a' }),
  'builtin nohup setsid busybox toybox coreutils shx chronic unbuffer fakeroot eatmydata noglob nocorrect': wrapper(),
  'cross-env winpty dumb-init tini torsocks proxychains proxychains4 valgrind xcrun arch rtk spring': wrapper(),
  'nice ionice': wrapper({ valued: '-n --adjustment -c --class' }),
  'time gtime': wrapper({ valued: '-f --format -o --output' }),
  'timeout gtimeout': wrapper({ valued: '-s --signal -k --kill-after', ownOperands: 1 }),
  stdbuf: wrapper({ valued: '-i -o -e' }),
  caffeinate: wrapper({ valued: '-t -w' }),
  'strace ltrace': wrapper({ valued: '-e -o -p -s -u -E -P' }),
  'taskset chrt chroot gosu su-exec faketime': wrapper({ valued: '--userspec', ownOperands: 1 }),
  'nsenter unshare setpriv prlimit firejail numactl': wrapper({ valued: '-t --target -S -G' }),
  'systemd-run systemd-inhibit': wrapper({ valued: '-u --unit -p --property -E --setenv --uid' }),
  sshpass: wrapper({ valued: '-p -f -d -P' }),
  'xvfb-run': wrapper({ valued: '-s --server-args -n' }),
  'dotenv env-cmd': wrapper({ valued: '-e -f -c -v' }),
  'sandbox-exec': wrapper({ valued: '-f -p -n' }),
  'su sg': runsText({ valued: '-s --shell -g', ownOperands: Number.POSITIVE_INFINITY }),
  runuser: runsText({ valued: '-s --shell -g -u --user' }),
  flock: runsText({ valued: '-w --timeout -E', ownOperands: 1 }),
  script: runsText({ valued: '-t -T', ownOperands: 1 }),
  watch: program({ valued: '-n --interval', stopsAtOperand: true }, runsJoined),
  'watchexec entr': program({ valued: '-e -w -i', stopsAtOperand: true }, runsJoined),
  'concurrently hyperfine': program({ valued: '-n --names -c -w --warmup -r --runs' }, runsEach),
  'nix-shell': program({ valued: '--run --command' }, (invocation, options) =>
    runsEach(invocation, options, options.values('--run --command')),
  ),
  nix: verbs({ 'develop|shell': nixCommand }),
  tmux: verbs(
    { 'new|new-session|new-window|neww|split-window|run-shell|send-keys|send': tmuxRuns },
    { valued: '-t -s -n -c -x -y -L -S' },
  ),
  screen: wrapper({ valued: '-S -c -p' }),
  'direnv mise rtx asdf rbenv pyenv nodenv goenv fnm conda mamba micromamba opam devbox pixi volta': verbs({
    'exec|x': (invocation, options, operands) => {
      if (options.afterDashes) invocation.run(options.afterDashes);
      else runsRest({ ownOperands: invocation.name === 'direnv' ? 1 : 0 })(invocation, options, operands);
    },
    run: runsRest({ valued: '-n --name -p --prefix -e --node' }),
    'init|env|hook|export|activate|shellenv|shell*': printsSetup,
  }),
};
