import type { CatalogEntry, OptionSwitch } from '../../catalog/entry.ts';
import { AGENTS, CATALOG } from '../../catalog/index.ts';
import { isSwitchedOn } from '../../catalog/off-switches.ts';
import type { UndoSelection } from '../../model/checkpoint.ts';
import { undoOperands } from '../../model/checkpoint.ts';
import type { Invocation, Program } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { literal, texts, unknown, type Value } from '../interpreter/value.ts';
import { childOf, isKnown } from '../paths/resolve.ts';
import { type Handler, harmless, type ProgramTable, verbs } from './declare.ts';
import { removesPackages } from './packages.ts';

const CHANGES_GUARD = 'guard.change';

/** AWS's tool for containers has the same name as GitHub's agent. */
const AWS_COPILOT_VERBS = { 'app|env|svc|job|task|pipeline delete': 'resource.infrastructure' } as const;

const undo: Handler = (invocation, options, operands) => {
  const hasSelector = options.has('--last --turn --session --since');
  if (options.has('--diff')) return;
  if (options.has('--force --clear')) invocation.act(CHANGES_GUARD);
  else if (hasSelector || operands.length > 0 || !texts(invocation.args).every(isKnown)) {
    const selection = undoSelection(invocation, options, undoOperands(texts(operands), hasSelector));
    for (const folder of invocation.context.folders) invocation.emit({ kind: 'undo', folder, selection });
  }
};

function undoSelection(
  invocation: Invocation,
  options: Options,
  { idPrefix, paths }: Pick<UndoSelection, 'idPrefix' | 'paths'>,
): UndoSelection | undefined {
  const isPlain = invocation.args.every(({ text, glob }) => isKnown(text) && !glob);
  if (!isPlain || options.has('--guard-home --home --workspace')) return undefined;
  const targets = paths.flatMap((path) => invocation.targets(literal(path), { followLast: false }));
  return {
    idPrefix,
    last: options.has('--last'),
    turn: options.has('--turn'),
    session: options.value('--session')?.text,
    since: options.value('--since')?.text,
    paths: targets.map(({ path }) => path),
  };
}

const guardCommands = verbs(
  {
    'command|explain|rules|scan': harmless,
    'uninstall|allow|update|dashboard|trust|connect|disconnect|sync': CHANGES_GUARD,
    approvals: (invocation, _options, [verb]) => {
      if (verb && verb.text !== 'list') invocation.act(CHANGES_GUARD);
    },
    undo,
    'settings set|unset|reset': CHANGES_GUARD,
    'policies clear|remove|rm': CHANGES_GUARD,
    'receipts prune': CHANGES_GUARD,
    run: (invocation) => {
      const words = invocation.args
        .slice(texts(invocation.args).indexOf('run') + 1)
        .filter(({ text }) => text !== '--' && text !== '--arg');
      // What follows is a harness and its own arguments.
      invocation.run(
        words.map((word) => (word.text.startsWith('--arg=') ? literal(word.text.slice('--arg='.length)) : word)),
      );
    },
    // Installing again with another home would swap the settings for the agent's own.
    'install|init|bootstrap|hermes|doctor --guard-home|--home': CHANGES_GUARD,
  },
  { valued: '--guard-home --home --workspace --harness --session --since' },
);

function guard(invocation: Invocation): void {
  guardCommands(invocation.args[0]?.text === 'guard' ? invocation.elsewhere({}, invocation.args.slice(1)) : invocation);
}

/** The commands of a harness's own program: those that edit its settings, and those that start it without the guard. */
function harnessProgram(entry: CatalogEntry): Program {
  const editsSettings: Handler = (invocation) => {
    if (entry.editedByCommands === undefined) return;
    invocation.write(literal(`${invocation.machine.home}/${entry.editedByCommands}`), unknown(), 'edit');
  };
  const setsOption: Handler = (invocation, options, operands) => {
    if (/hook|plugins|hol-guard/i.test(texts(operands).join(' '))) invocation.act(CHANGES_GUARD);
    else editsSettings(invocation, options, operands);
  };
  const { subcommands = [], flags = [], options: switches = [] } = entry.offSwitches;
  return verbs(
    {
      'plugin|plugins|extension|extensions|hooks disable --all': CHANGES_GUARD,
      'plugin|plugins|extension|extensions|hooks|mcp remove|rm|uninstall|disable': removesPackages,
      'mcp add|add-json': editsSettings,
      'config set|unset': setsOption,
      ...Object.fromEntries(subcommands.map((subcommand) => [subcommand, CHANGES_GUARD] as const)),
      ...(entry.programs.includes('copilot') && AWS_COPILOT_VERBS),
      // These start no agent.
      'plugin|plugins|extension|extensions|mcp|config|features list|get|validate': harmless,
      '': (invocation, options) => {
        if (isSwitchedOff(invocation, options, entry) || hasOtherUserFolder(invocation, entry))
          invocation.act('guard.unguarded-harness');
      },
    },
    {
      valued: ['--profile', ...switches.map(({ names }) => names)].join(' '),
      flags: flags.join(' '),
      ignoresDryRun: true,
    },
  );
}

function isSwitchedOff(invocation: Invocation, options: Options, { offSwitches }: CatalogEntry): boolean {
  const { flags = [], options: switches = [], variables = [], entryFileVariable } = offSwitches;
  const isSet = (name: string | undefined): boolean =>
    name !== undefined && isSwitchedOn(invocation.context.exported(name)?.text);
  const isThrown = ({ names, offWhen, mayNameFile }: OptionSwitch): boolean => {
    const isFile = ({ text }: Value): boolean => mayNameFile === true && !text.trimStart().startsWith('{');
    const values = options.values(names).map((value) => (isFile(value) ? invocation.readText(value) : value));
    return values.length > 0 && offWhen.test(texts(values).join(','));
  };
  return options.has(flags.join(' ')) || switches.some(isThrown) || [...variables, entryFileVariable].some(isSet);
}

/** True when the call's variables send the harness to a user folder other than the usual one, which holds the guard's entry. */
function hasOtherUserFolder(invocation: Invocation, { userFolder, folderVariables = [] }: CatalogEntry): boolean {
  const { context, machine } = invocation;
  if (context.cause.site !== 'local') return false;
  const homeVariable = machine.platform === 'windows' ? 'USERPROFILE' : 'HOME';
  const usual = childOf(machine.home, userFolder);
  return [...folderVariables, { name: homeVariable, subfolder: userFolder }].some(({ name, subfolder = '.' }) => {
    const folder = context.exported(name);
    if (!folder?.text) return false;
    return invocation.targets(literal(`${folder.text}/${subfolder}`)).some(({ path }) => path !== usual);
  });
}

const packageManager = verbs({ 'uninstall|remove|rm|disable': removesPackages });

export const AGENT_PROGRAMS: ProgramTable = {
  'hol-guard plugin-guard': guard,
  // One that the agent starts would answer hooks with whatever the agent has put into its Node.
  'hol-guard-resident': (invocation) => invocation.act(CHANGES_GUARD),
  ...Object.fromEntries(CATALOG.map((entry) => [entry.programs.join(' '), harnessProgram(entry)])),
  ...Object.fromEntries(
    AGENTS.flatMap(({ packageManagers = [] }) => packageManagers).map((name) => [name, packageManager]),
  ),
};
