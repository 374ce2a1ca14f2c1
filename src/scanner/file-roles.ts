import { posix } from 'node:path';
import { CATALOG } from '../catalog/index.ts';
import { PACKAGE_FILES } from './packages.ts';
import { anyOf, sequence, withFlags } from './patterns.ts';

/** What a harness reads a config file for. `shared` is a name that other programs use too. */
export type ConfigRole = 'mcp' | 'hooks' | 'settings' | 'shared';

const HOOK_FILES = ['hooks.json', ...PACKAGE_FILES.flatMap(({ hookFiles = [] }) => hookFiles)];
const SETTINGS_FILES = PACKAGE_FILES.flatMap(({ settingsFiles = [] }) => settingsFiles);
const SHARED_FILES = [
  'plugin.json',
  'package.json',
  'settings.json',
  'settings.local.json',
  ...PACKAGE_FILES.flatMap(({ otherConfigs = [] }) => otherConfigs),
];
/** These names also count after a dot, as in `.mcp.json` or `vendor.plugin.json`. */
const NAME_OR_SUFFIX_START = /^|[/.]/;
const NAME_START = /^|\//;

/** The first that matches counts. */
const CONFIGS: readonly { readonly role: ConfigRole; readonly pattern: RegExp }[] = [
  { role: 'mcp', pattern: withFlags('i', sequence(NAME_OR_SUFFIX_START, /mcp(?:[-_]config)?\.json$/)) },
  { role: 'hooks', pattern: sequence(NAME_START, endingInAnyOf(HOOK_FILES)) },
  { role: 'settings', pattern: sequence(NAME_START, endingInAnyOf(SETTINGS_FILES)) },
  { role: 'shared', pattern: sequence(NAME_OR_SUFFIX_START, endingInAnyOf(SHARED_FILES)) },
];

const PROJECT_INSTRUCTIONS = CATALOG.flatMap(({ instructions }) => instructions.project.map(nameOf));
const USER_INSTRUCTIONS = CATALOG.flatMap(({ instructions }) => instructions.user.map(nameOf));
/** A visible name that only projects use, such as `MEMORY.md`, is in another case most likely a page of documentation. */
const INSTRUCTIONS_IN_ANY_CASE = new Set(
  ['SKILL.md', ...USER_INSTRUCTIONS, ...PROJECT_INSTRUCTIONS.filter((name) => name.startsWith('.'))].map((name) =>
    name.toLowerCase(),
  ),
);
/** The `.local` in `AGENTS.local.md`. */
const VARIANT = /(?<=.)\.\w+(?=\.md$)/;
const IN_AGENT_FOLDER = /(?:^|\/)(?:skills?|commands?|agents?|rules|prompts|instructions)\/.*\.(?:mdc?|toml)$/i;
const SKILL_FILE = /(?:^|\/)SKILL\.md$/i;
const WORKFLOW = /\.github\/workflows\/[^/]+\.ya?ml$/;

export function configRoleOf(path: string): ConfigRole | undefined {
  return CONFIGS.find(({ pattern }) => pattern.test(path))?.role;
}

/** True for a file that a harness gives to the model as text to follow. */
export function holdsInstructions(path: string): boolean {
  const name = nameOf(path);
  if (PROJECT_INSTRUCTIONS.includes(name)) return true;
  return INSTRUCTIONS_IN_ANY_CASE.has(name.toLowerCase().replace(VARIANT, '')) || IN_AGENT_FOLDER.test(path);
}

export function isSkillFile(path: string): boolean {
  return SKILL_FILE.test(path);
}

export function isWorkflow(path: string): boolean {
  return WORKFLOW.test(path);
}

function nameOf(path: string): string {
  return posix.basename(path);
}

/** In the catalog's paths, `*` matches within one name. */
function endingInAnyOf(paths: readonly string[]): RegExp {
  const sources = paths.map((path) => path.replace(/[^\w*/]/g, '\\$&').replaceAll('*', '[^/]+'));
  return anyOf(...sources.map((source) => new RegExp(`${source}$`)));
}
