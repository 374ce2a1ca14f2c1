import { guidanceFor, noteStart } from '../../app/review/session.ts';
import { asSideWork } from '../../app/review/side-work.ts';
import { type PluginConfig, parseConfig, settingsOf, switchesOf } from '../../harnesses/adapters/dsh/config.ts';
import { dshSettingsPaths } from '../../harnesses/adapters/dsh/patch-file.ts';
import { printable } from '../../model/display.ts';
import { GuardHome, type HomeOptions } from '../../store/guard-home.ts';
import { newId } from '../../system/ids.ts';
import type { Agent, DshContext } from './api.ts';
import { ToolGate } from './gate.ts';
import { maskResult, maskStream } from './masking.ts';

const DISABLED =
  'hol-guard was switched off while dsh was running, so every call is denied. Switch it on again, or restart dsh.';
const GUIDANCE_ORDER = 900;

interface Instance {
  readonly config: PluginConfig;
}

/** What outlives a plugin, and is common to the two copies that dsh loads when both installs are present. */
interface Shared {
  readonly gate: ToolGate;
  /** The first does the work, with the config of all. */
  instances: readonly Instance[];
}

function sharedBy(root: DshContext): Shared {
  const key = Symbol.for('hol-guard.dsh');
  const holder = globalThis as { [key]?: WeakMap<DshContext, Shared> };
  holder[key] ??= new WeakMap();
  const known = holder[key].get(root);
  if (known) return known;
  const shared: Shared = { gate: new ToolGate(), instances: [] };
  holder[key].set(root, shared);
  // A guard on the root stays when the plugin is disposed, which a live edit of dsh's settings can do.
  root.get('tools').guard((execution) => (shared.instances.length === 0 ? DISABLED : shared.gate.enforce(execution)));
  return shared;
}

export function applyToDsh(context: DshContext, written: unknown, location: HomeOptions): void {
  const instance = { config: parseConfig(written) };
  const shared = sharedBy(context.root);
  context.effect(() => {
    shared.instances = [...shared.instances, instance];
    return () => {
      shared.instances = shared.instances.filter((each) => each !== instance);
    };
  });
  const isActive = (): boolean => shared.instances[0] === instance;
  const config = (): PluginConfig => Object.assign({}, ...shared.instances.map((each) => each.config));
  const masks = (): boolean => config().enableSanitizer !== false;
  // A new one each time, so that a long run sees a later install or a change of settings.
  const openHome = (): GuardHome => new GuardHome({ ...location, overrides: settingsOf(config()) });
  const tell = (notices: readonly string[]): void => {
    for (const notice of notices) console.error(`hol-guard: ${printable(notice)}`);
  };
  const guardFiles = dshSettingsPaths({ home: openHome().userHome, env: process.env });

  context.on(
    'tools/pre-execute',
    async (execution, next) => {
      if (!isActive()) return next();
      const around = { home: openHome(), approval: context.get('approval'), masksOutput: masks(), guardFiles, tell };
      const reason = await shared.gate.review(execution, around);
      return reason === undefined ? next() : { kind: 'deny', reason };
    },
    { prepend: true },
  );
  context.on('tools/post-execute', async (execution, result, next) => {
    if (!isActive()) return next();
    const home = openHome();
    tell(asSideWork("follow the shell's folder", () => shared.gate.noteResult(execution, result, home)));
    return masks() ? maskResult(home, execution.name, result, await next()) : next();
  });
  context.on('llm/stream', (_options, next) => (isActive() && masks() ? maskStream(openHome(), next()) : next()));
  addGuidance(context, (prompt) => (isActive() ? guidanceFor(openHome(), 'dsh', prompt) : undefined));
  tell(noteStart(openHome(), 'dsh', switchesOf(config())));
}

/** The user's message is not in the session yet when the prompt is built, so it is caught on its way in. */
function addGuidance(context: DshContext, guide: (prompt: string) => string | undefined): void {
  const guidance = new WeakMap<Agent, string | undefined>();
  context.on('agent/inbox/claimed', ({ agent, message }) => {
    if (message.source?.kind !== 'user') return;
    asSideWork('choose the guidance', () =>
      guidance.set(agent, guide((message.content ?? []).map(({ text = '' }) => text).join('\n'))),
    );
  });
  context.systemPrompt.section({
    // Each copy of the plugin needs a name of its own.
    name: `hol-guard:${newId()}`,
    order: GUIDANCE_ORDER,
    // dsh reads `{{x}}` as a variable, and fails the turn on one that it does not know.
    text: ({ agent }) => (agent && guidance.get(agent)?.replace(/\{(?=\{)/g, '{ ')) ?? '',
  });
}
