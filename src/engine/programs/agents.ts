import type { Invocation, Program } from '../interpreter/invocation.ts';
import { Options } from '../interpreter/options.ts';
import { literal, texts, unknown } from '../interpreter/value.ts';
import { type Handler, harmless, type ProgramTable, verbs } from './declare.ts';
import { removesPackages } from './packages.ts';

const CHANGES_GUARD = 'guard.change';

const guardCommands = verbs(
  {
    'command|explain|rules|scan': harmless,
    'uninstall|allow|disconnect|update': CHANGES_GUARD,
    approvals: (invocation, _options, [verb]) => {
      if (verb && verb.text !== 'list') invocation.act(CHANGES_GUARD);
    },
    undo: (invocation) => {
      const given = texts(invocation.args);
      const onlyLists = given.every((arg) => ['undo', '--json', '--help', '-h'].includes(arg));
      if (!onlyLists && !given.includes('--dry-run')) invocation.act(CHANGES_GUARD);
    },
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
  { valued: '--guard-home --home --workspace --harness' },
);

function guard(invocation: Invocation): void {
  guardCommands(invocation.args[0]?.text === 'guard' ? invocation.elsewhere({}, invocation.args.slice(1)) : invocation);
}

interface Harness {
  /** Flags that start it without the user's hooks. */
  readonly flags?: string;
  /** Variables that do so, or that point it at another settings folder. */
  readonly variables?: readonly string[];
  /** Where it keeps its MCP servers and plugins, below home. */
  readonly settings: string;
  readonly isUnguarded?: (line: string) => boolean;
}

function harness({ flags = '', variables = [], settings, isUnguarded }: Harness): Program {
  const editsSettings: Handler = (invocation) =>
    invocation.write(literal(`${invocation.machine.home}/${settings}`), unknown(), 'edit');
  const setsOption: Handler = (invocation, options, operands) => {
    if (/hook|plugins|hol-guard/i.test(texts(operands).join(' '))) invocation.act(CHANGES_GUARD);
    else editsSettings(invocation, options, operands);
  };
  return verbs(
    {
      'plugin|plugins|extension|extensions|hooks disable --all': CHANGES_GUARD,
      'plugin|plugins|extension|extensions|hooks|mcp remove|rm|uninstall|disable': removesPackages,
      'mcp add|add-json': editsSettings,
      'config set|unset': setsOption,
      'features disable hooks|codex_hooks': CHANGES_GUARD,
      '': (invocation) => {
        const isSet = (name: string): boolean => !/^(?:|0|false)$/.test(invocation.context.exported(name)?.text ?? '');
        const line = texts(invocation.args).join(' ');
        if (new Options(invocation.args).has(flags) || variables.some(isSet) || isUnguarded?.(line))
          invocation.act('guard.unguarded-harness');
      },
    },
    { valued: '--profile' },
  );
}

export const AGENT_PROGRAMS: ProgramTable = {
  'hol-guard plugin-guard': guard,
  'claude claude-code': harness({
    flags: '--bare --safe-mode',
    variables: ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE', 'CLAUDE_CONFIG_DIR'],
    settings: '.claude.json',
    isUnguarded: (line) => /disableAllHooks"?\s*:\s*true|--setting-sources[= ](?![\w,]*user)/.test(line),
  }),
  codex: harness({
    flags: '--ignore-user-config',
    variables: ['CODEX_HOME'],
    settings: '.codex/mcp',
    isUnguarded: (line) =>
      /--disable[= ](?:codex_)?hooks|features\.(?:codex_)?hooks ?= ?false|hooks\.state\./.test(line),
  }),
  copilot: harness({ flags: '--config-dir', variables: ['COPILOT_HOME'], settings: '.copilot/mcp-config.json' }),
  gemini: harness({ variables: ['GEMINI_CLI_HOME'], settings: '.gemini/extensions' }),
  opencode: harness({ flags: '--pure', variables: ['OPENCODE_PURE'], settings: '.config/opencode/opencode.json' }),
  openclaw: harness({
    flags: '--isolated --auth-env-only',
    variables: ['OPENCLAW_HOME', 'OPENCLAW_STATE_DIR', 'OPENCLAW_CONFIG_PATH'],
    settings: '.openclaw/extensions',
  }),
  hermes: harness({
    flags: '--safe-mode',
    variables: ['HERMES_SAFE_MODE', 'HERMES_HOME'],
    settings: '.hermes/plugins',
  }),
  dsh: harness({ variables: ['DSH_HOME'], settings: '.dsh/settings.yaml' }),
  'mobookhub clawhub': verbs({ 'uninstall|remove|rm|disable': removesPackages }),
};
