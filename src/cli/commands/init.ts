import { createInterface } from 'node:readline/promises';
import { isatty } from 'node:tty';
import { type Command, Option } from 'commander';
import { healthOf } from '../../app/install/health.ts';
import { applyInstall, planInstall } from '../../app/install/install.ts';
import { survey } from '../../app/inventory/survey.ts';
import { printable } from '../../model/display.ts';
import { addCommand, harnessesNamed } from '../common.ts';
import { type CommonOptions, currentWorkspace, homeOf } from '../common-options.ts';
import { EXIT } from '../exit-codes.ts';
import { print, printJson, warn } from '../output.ts';

/** The Python hol-guard takes these, for features that this one does not have. */
const IGNORED_FLAGS = ['--skip-apps', '--skip-cloud', '--skip-notifications'];

interface InitOptions extends CommonOptions {
  readonly yes?: boolean;
  readonly skipInstall?: boolean;
}

export function addInit(program: Command, bundleFolder: string): void {
  const command = addCommand(program, 'init [harness]', 'find the harnesses on this machine, and guard them', [
    'init',
    'init --yes',
  ])
    .alias('bootstrap')
    .option('--yes', 'do not ask')
    .option('--skip-install', 'only show the plan')
    .action((name: string | undefined, options: InitOptions) => init(name, options, bundleFolder));
  for (const flag of IGNORED_FLAGS) command.addOption(new Option(flag).hideHelp());
  const hermes = program.command('hermes').description('set up Hermes');
  addCommand(hermes, 'bootstrap', 'the same as "init hermes"', ['hermes bootstrap'], true).action(
    (options: InitOptions) => init('hermes', options, bundleFolder),
  );
}

async function isConfirmed(): Promise<boolean> {
  if (!isatty(0) || !isatty(1)) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question('Go ahead? [y/N] ');
  terminal.close();
  return /^y/i.test(answer.trim());
}

async function init(name: string | undefined, options: InitOptions, bundleFolder: string): Promise<void> {
  const home = homeOf(options);
  const workspace = currentWorkspace(home, options);
  const say = (...lines: string[]): void => {
    if (!options.json) print(...lines.map((line) => printable(home.sanitize(line))));
  };
  const found = harnessesNamed(name)
    .map((harness) => survey(home, harness, workspace))
    .filter(({ isPresent }) => isPresent || name !== undefined);
  const plans = found.map(({ harness }) => planInstall(home, harness));
  say(
    plans.length > 0 ? 'The guard will be added to:' : 'No supported harness was found.',
    ...plans.map(({ harness, path }) => `  ${harness.title}, in ${path}`),
  );

  // Naming a harness is consent enough.
  const goesAhead =
    plans.length > 0 &&
    !options.skipInstall &&
    (options.yes || name !== undefined || (!options.json && (await isConfirmed())));
  const plan = plans.map((each) => {
    if (goesAhead) applyInstall(home, each, bundleFolder);
    const problems = goesAhead ? healthOf(home, each.harness, workspace).problems.map(home.sanitize) : [];
    if (goesAhead)
      say(
        `${each.harness.title}: ${problems.length === 0 ? 'protected' : 'NOT PROTECTED'}`,
        ...problems.map((problem) => `  ${problem}`),
      );
    if (problems.length > 0) process.exitCode = EXIT.failure;
    return { harness: each.harness.name, config_path: each.path, installed: goesAhead, problems };
  });
  for (const warning of found.flatMap(({ warnings }) => warnings)) warn(warning);

  const next = goesAhead ? 'hol-guard doctor' : 'hol-guard init --yes';
  if (options.json)
    printJson({
      status: goesAhead ? 'initialized' : 'approval_required',
      plan,
      next_command: next,
      next_steps: [next],
    });
  else if (plans.length > 0)
    say(
      goesAhead
        ? 'Sessions that are already open need a restart.'
        : `Nothing was changed. To go ahead without a question: ${next}`,
    );
}
