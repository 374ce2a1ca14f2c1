import { anyOf, withFlags } from './patterns.ts';

/** What a harness reads a config file for. `shared` is a name that other programs use too. */
export type ConfigRole = 'mcp' | 'hooks' | 'settings' | 'shared';

const CONFIGS: readonly { readonly role: ConfigRole; readonly pattern: RegExp }[] = [
  { role: 'mcp', pattern: /(?:^|[/.])mcp(?:[-_]config)?\.json$/i },
  { role: 'hooks', pattern: /(?:^|\/)hooks\.json$/ },
  { role: 'hooks', pattern: /\.github\/hooks\/[^/]+\.json$/ },
  { role: 'settings', pattern: /(?:\.claude|\.gemini|copilot)\/settings(?:\.local)?\.json$/ },
  { role: 'settings', pattern: /\.codex\/config\.toml$/ },
  { role: 'settings', pattern: /(?:^|\/)opencode\.jsonc?$/ },
  { role: 'shared', pattern: /(?:^|[/.])(?:plugin|package|gemini-extension|settings(?:\.local)?|openclaw)\.json$/ },
];
const ALWAYS_READ = withFlags(
  'i',
  anyOf(/(?:^|\/)(?:SKILL|AGENTS|CLAUDE|GEMINI|SOUL|copilot-instructions)(?:\.\w+)?\.md$/, /(?:^|\/)\.cursorrules$/),
);
const IN_AGENT_FOLDER = /(?:^|\/)(?:skills?|commands?|agents?|rules|prompts|instructions)\/.*\.(?:mdc?|toml)$/i;
const SKILL_FILE = /(?:^|\/)SKILL\.md$/i;
const WORKFLOW = /\.github\/workflows\/[^/]+\.ya?ml$/;

export function configRoleOf(path: string): ConfigRole | undefined {
  return CONFIGS.find(({ pattern }) => pattern.test(path))?.role;
}

/** True for a file that a harness gives to the model as text to follow. */
export function holdsInstructions(path: string): boolean {
  return ALWAYS_READ.test(path) || IN_AGENT_FOLDER.test(path);
}

export function isSkillFile(path: string): boolean {
  return SKILL_FILE.test(path);
}

export function isWorkflow(path: string): boolean {
  return WORKFLOW.test(path);
}
