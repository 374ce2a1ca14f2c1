import type { Machine } from './machine.ts';
import {
  type Containment,
  containmentOf,
  isAtOrInside,
  locations,
  type PathSegments,
  segmentsOf,
  type Target,
} from './target.ts';

/** The user-level files that carry the guard's entry. */
const hookFiles = locations(`
  ~/.claude/settings.json ~/.codex/hooks.json ~/.codex/config.toml ~/.copilot/hooks/hol-guard* ~/.cursor/hooks.json
  ~/.gemini/settings.json ~/.gemini/config/hooks.json ~/.hermes/config.yaml ~/.hermes/plugins/hol-guard*
  ~/.openclaw/openclaw.json ~/.openclaw/extensions/hol-guard* ~/.config/opencode/plugin*/hol-guard*
  ~/.gemini/extensions/hol-guard ~/.gemini/extensions/extension-enablement.json ~/.mobook-harness/plugins/hol-guard*`);

const settings = locations(`
  ~/.claude.json ~/.claude/settings*.json ~/.claude/plugins ~/.claude/hooks ~/.codex ~/.mobook-harness/plugins
  ~/.copilot/*.json ~/.copilot/hooks ~/.copilot/installed-plugins ~/.cursor/*.json ~/.cursor/plugins ~/.cursor/hooks
  ~/.gemini/*.json ~/.gemini/extensions ~/.gemini/config ~/.gemini/antigravity-cli/settings.json
  ~/.hermes/config.yaml ~/.hermes/plugins ~/.hermes/cron ~/.openclaw/openclaw.json ~/.openclaw/extensions
  ~/.config/opencode ~/library/application+support/claude/*.json ~/appdata/roaming/claude/*.json`);

/** What a harness has the agent write as part of normal work. */
const workingFiles = locations('~/.codex/memories ~/.codex/plans ~/.codex/worktrees ~/.codex/tmp ~/.codex/sessions');

/** Files, in any folder, in which a harness reads switches that silence hooks. */
const SWITCH_FILES = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.codex/config.toml',
  '.gemini/settings.json',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
  '.copilot/settings.json',
  '.cursor/hooks.json',
  '.agents/hooks.json',
  'managed-settings.json',
];

export function isHarnessSetting(spot: PathSegments): boolean {
  return isAtOrInside(settings(spot)) && !isAtOrInside(workingFiles(spot));
}

/** How a target stands to the files that carry the guard's entry. Home itself is left to the rules on deleting. */
export function hookFileContainment(target: Target, machine: Machine): Containment | undefined {
  const spot = segmentsOf(target, machine);
  if (spot.fromHome?.length === 0) return undefined;
  const installed = machine.hookFiles.map((file) => containmentOf(target, file)).find(Boolean);
  return installed ?? hookFiles(spot);
}

export function isSwitchFile({ path }: Target): boolean {
  const folded = path.toLowerCase();
  return SWITCH_FILES.some((file) => folded.endsWith(`/${file}`));
}
