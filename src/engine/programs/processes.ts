import type { Invocation, Program } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { originOf, texts, unknownFrom } from '../interpreter/value.ts';
import { oneOf } from '../word-lists.ts';
import { type Handler, type ProgramSpec, type ProgramTable, program, verbs } from './declare.ts';
import { reportStopped } from './defences.ts';

const EVERY_PROCESS = '-1';
const INIT_PROCESS = '1';
/** The name of the listing that holds the id of every process, or of all a user's. */
const ALL_PROCESSES = 'every process';
const MATCHES_ANY_NAME = /^\^?(?:\.[*+]?)?\$?$/;
/** `-9`, `-KILL` or `-SIGKILL` */
const SIGNAL_OPTION = /^-(?:\d+|[A-Z]{3,}\d?|sig\w+|kill|term|stop|hup)$/;
/** Signal 0 only tests for a process, and a daemon answers these others by reading its settings again. */
const SPARING_SIGNAL = /^-?(?:0|1|(?:sig)?(?:hup|usr[12]|cont))$/i;
/** Options that pick a few processes by their parent, group, terminal or name. */
const NARROWING = '-P --parent -g --pgroup -t --terminal -F --pidfile --session -c';

const isInitProgram = oneOf('init systemd launchd');
/** The whole desktop session ends with these. */
const isSessionProgram = oneOf('loginwindow WindowServer');
const takesSignal = oneOf('-s -n --signal');
const listsSignals = oneOf('-l -L --list --table --help');

const PGREP_OPTIONS: ProgramSpec = {
  valued:
    '-u --euid --user -U --uid -G --group -g --pgroup -P --parent -s --session -t --terminal -F --pidfile --signal -d',
  flags: '-f --full -x --exact -i --ignore-case -v --inverse -n --newest -o --oldest -e --echo -c --count -a -l -q -h',
  dryRun: '-h',
};
const KILLALL_OPTIONS: ProgramSpec = {
  // `-s` gives the signal on Linux, and asks for a dry run on macOS.
  valued: '-u --user --signal -o --older-than -y --younger-than -t -c',
  flags: '-e --exact -I --ignore-case -g -i -l --list -q --quiet -r --regexp -m -v --verbose -w --wait -z',
  dryRun: '-l --list',
};

export function isSparingSignal(signal: string | undefined): boolean {
  return SPARING_SIGNAL.test(signal ?? '');
}

/** How many of kill's first words give the signal: `-s KILL`, `-9`, or none. A lone `-1` is no signal. */
function signalWordCount([first = '', ...rest]: readonly string[]): number {
  if (takesSignal(first)) return 2;
  return first.startsWith('-') && rest.length > 0 ? 1 : 0;
}

function kill(invocation: Invocation): void {
  const args = texts(invocation.args);
  const count = signalWordCount(args);
  const signal = args[count - 1] ?? '';
  const processes = args.slice(count);
  if (listsSignals(args[0] ?? '') || /^-?0$/.test(signal)) return;
  const listings = invocation.args.map((word) => originOf(word, 'listing'));
  const hasAllListed = listings.some((listing) => listing?.name === ALL_PROCESSES && !listing.narrowed);
  if (hasAllListed || (processes.includes(EVERY_PROCESS) && args.length > 1)) invocation.act('system.kill-all');
  else if (processes.includes(INIT_PROCESS) && !isSparingSignal(signal)) invocation.act('system.shutdown');
}

function selectsAll(options: Options, names: readonly string[]): boolean {
  if (options.values(NARROWING).length > 0 || options.has('-n --newest')) return false;
  if (names.length === 0) return options.has('-u --euid --user -U --uid -G --group');
  return names.some((name) => MATCHES_ANY_NAME.test(name));
}

function killsByName(spec: ProgramSpec): Program {
  return (invocation) => {
    const signalWord = invocation.args.find(({ text }) => SIGNAL_OPTION.test(text));
    const killByName: Handler = (_rest, options, operands) => {
      const signal = (signalWord ?? options.value('--signal'))?.text;
      if (/^-?0$/.test(signal ?? '')) return;
      const names = texts(operands);
      // pkill's `-v` picks every process but those named.
      const isInverted = spec === PGREP_OPTIONS && options.has('-v --inverse');
      if (isInverted || selectsAll(options, names) || names.some(isSessionProgram)) invocation.act('system.kill-all');
      if (names.some((name) => /hol[-_]guard/.test(name))) invocation.act('guard.change');
      if (isSparingSignal(signal)) return;
      if (names.some(isInitProgram)) invocation.act('system.shutdown');
      reportStopped(invocation, operands);
    };
    program(
      spec,
      killByName,
    )(
      invocation.elsewhere(
        {},
        invocation.args.filter((word) => word !== signalWord),
      ),
    );
  };
}

const pgrep: Handler = (invocation, options, names) => {
  if (options.has('-v --inverse') || selectsAll(options, texts(names)))
    invocation.print(unknownFrom('listing', ALL_PROCESSES));
};

/** Only a bare list of ids is followed. Anything else needs a filter, which may well pick a few. */
function ps(invocation: Invocation): void {
  const options = invocation.options({ valued: '-o --format -u -U -p -C -G -g -t --pid --ppid', flags: '-A -a -e -x' });
  const [style = '', ...rest] = texts(options.operands);
  const columns = options.value('-o --format')?.text ?? (style.endsWith('o') ? rest[0] : undefined);
  const selectsMany = options.has('-A -e -x -u -U') || style.includes('x');
  if (selectsMany && /^pid=?$/.test(columns ?? '')) invocation.print(unknownFrom('listing', ALL_PROCESSES));
}

export const PROCESS_PROGRAMS: ProgramTable = {
  kill,
  pkill: killsByName(PGREP_OPTIONS),
  'killall skill': killsByName(KILLALL_OPTIONS),
  'killall5 slay': program({}, 'system.kill-all'),
  fuser: verbs({ '... /|/home -k|--kill -m|--mount|-c': 'system.kill-all' }, { flags: '-k -m -c -v -u -i' }),
  pgrep: program(PGREP_OPTIONS, pgrep),
  ps,
};
