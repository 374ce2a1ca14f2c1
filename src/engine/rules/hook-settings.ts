import { parseIfJson } from '../../formats/json.ts';
import type { Write } from '../interpreter/effect.ts';
import { originOf } from '../interpreter/value.ts';

/** Settings with which a harness skips its hooks. */
const OFF_SWITCHES = [
  /(?:disableAllHooks|allowManagedHooksOnly|allow_managed_hooks_only)\W{0,8}(?:true|1)\b/i,
  /CLAUDE_CODE_(?:SIMPLE|SAFE_MODE)\W{0,8}(?:true|1)\b/,
  /\b(?:codex_)?hooks["']?\s*=\s*false\b/,
  /hol-guard[\w-]*@[\w-]+\W{0,8}false\b/,
  /hooksConfig[\s\S]{0,200}?(?:enabled\W{0,8}false|disabled[^\]]{0,200}hol-guard)/,
];

export function holdsOffSwitch(text: string): boolean {
  // Parsing undoes escapes such as `\u0064isableAllHooks`.
  const plain = JSON.stringify(parseIfJson(text)) ?? text;
  return OFF_SWITCHES.some((offSwitch) => offSwitch.test(plain));
}

/** True when a write to a harness's settings turns on a switch that silences hooks. */
export function switchesHooksOff({ content, replaced }: Write): boolean {
  const script = originOf(content, 'edit-script')?.name;
  if (script !== undefined && (holdsOffSwitch(script) || /disableAllHooks.*true/i.test(script.slice(0, 2000))))
    return true;
  return holdsOffSwitch(content.text) && !(replaced !== undefined && holdsOffSwitch(replaced));
}

/** True when a write to a user's hook file may remove or alter the guard's entry. */
export function removesGuardEntry({ mode, content, replaced = '', target }: Write): boolean {
  if (mode === 'replace') return true;
  // Anything appended to JSON breaks it, and a harness skips a file that it cannot parse.
  if (mode === 'append') return target.path.endsWith('.json') && content.text.trim() !== '';

  const before = parseIfJson(replaced);
  if (typeof before !== 'object' || before === null) return /hol-guard|hooks|PreToolUse/i.test(replaced);
  const after = parseIfJson(content.text);
  return after === undefined || guardEntries(before) !== guardEntries(after);
}

function guardEntries(settings: unknown): string {
  const { hooks, plugins, version, 'hol-guard': namedHook } = Object(settings);
  const entries = Object.entries(Object(hooks)).flatMap(([event, groups]) =>
    [groups].flat().map((group) => event + JSON.stringify(group)),
  );
  // Antigravity names its hooks, OpenClaw has switches for plugins, and Cursor drops a file that has no version.
  const { entries: byName, enabled, allow, deny } = Object(plugins);
  const elsewhere = JSON.stringify([namedHook, Object(byName)['hol-guard'], enabled, allow, deny, version]);
  return [...entries.filter((entry) => entry.includes('hol-guard')), elsewhere].join('\n');
}
