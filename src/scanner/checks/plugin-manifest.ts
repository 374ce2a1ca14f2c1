import { posix } from 'node:path';
import * as z from 'zod/mini';
import { lenient } from '../../formats/schemas.ts';
import type { ParsedManifest } from '../packages.ts';
import { leavesFolder } from '../paths.ts';
import type { ScanRule } from '../rule.ts';
import { strings } from '../schemas.ts';
import type { ScanTarget } from '../target.ts';
import { REFERENCED_FILE_MISSING } from './dangerous-calls.ts';
import { checkLaunches } from './launches.ts';

export const PLUGIN_JSON_MISSING_NAME: ScanRule = {
  id: 'PLUGIN_JSON_MISSING_NAME',
  category: 'manifest',
  component: 'manifest',
  severity: 'medium',
  title: 'The manifest has no name',
  remedy: 'Add one.',
};

export const PLUGIN_JSON_BAD_NAME: ScanRule = {
  id: 'PLUGIN_JSON_BAD_NAME',
  category: 'manifest',
  component: 'manifest',
  severity: 'low',
  title: 'The name is not in kebab case',
  remedy: 'Use small letters, digits and dashes.',
};

export const PLUGIN_JSON_BAD_SEMVER: ScanRule = {
  id: 'PLUGIN_JSON_BAD_SEMVER',
  category: 'manifest',
  component: 'manifest',
  severity: 'low',
  title: 'The version is not a semantic version',
  remedy: 'Use one such as 1.2.0.',
};

export const PLUGIN_JSON_UNSAFE_PATH: ScanRule = {
  id: 'PLUGIN_JSON_UNSAFE_PATH',
  category: 'manifest',
  component: 'manifest',
  severity: 'high',
  title: 'A manifest path leads out of the package',
  remedy: 'Use a path inside it, starting with ./',
};

export const SKILLS_DIR_MISSING: ScanRule = {
  id: 'SKILLS_DIR_MISSING',
  category: 'best-practices',
  component: 'skills',
  severity: 'medium',
  title: 'The skills folder is not in the package',
  remedy: 'Add it, or mend the path.',
  concernsValidity: true,
};

// Baselines know the same faults in Claude Code's manifest by other ids.
export const CLAUDE_FIELD_MISSING_NAME: ScanRule = { ...PLUGIN_JSON_MISSING_NAME, id: 'CLAUDE_FIELD_MISSING_NAME' };
export const CLAUDE_VERSION_BAD_SEMVER: ScanRule = { ...PLUGIN_JSON_BAD_SEMVER, id: 'CLAUDE_VERSION_BAD_SEMVER' };
export const CLAUDE_PATH_NOT_RELATIVE: ScanRule = { ...PLUGIN_JSON_UNSAFE_PATH, id: 'CLAUDE_PATH_NOT_RELATIVE' };

/** The rule for each fault in one vendor's format. */
interface FormatRules {
  readonly missingName: ScanRule;
  /** Only for a format that prescribes kebab case. */
  readonly badName?: ScanRule;
  readonly badVersion: ScanRule;
  readonly unsafePath: ScanRule;
}

const COMMON_RULES: FormatRules = {
  missingName: PLUGIN_JSON_MISSING_NAME,
  badVersion: PLUGIN_JSON_BAD_SEMVER,
  unsafePath: PLUGIN_JSON_UNSAFE_PATH,
};
const RULES_BY_ECOSYSTEM: Readonly<Record<string, FormatRules>> = {
  codex: { ...COMMON_RULES, badName: PLUGIN_JSON_BAD_NAME },
  claude: {
    missingName: CLAUDE_FIELD_MISSING_NAME,
    badVersion: CLAUDE_VERSION_BAD_SEMVER,
    unsafePath: CLAUDE_PATH_NOT_RELATIVE,
  },
};

const KEBAB_CASE = /^[a-z\d]+(?:-[a-z\d]+)*$/;
const SEMANTIC_VERSION = /^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

/** The fields that name files or folders. */
const PathFields = z.object({
  skills: strings,
  commands: strings,
  agents: strings,
  hooks: strings,
  mcpServers: strings,
  apps: strings,
  contextFileName: strings,
});
const Images = lenient(z.object({ logo: strings, composerIcon: strings, screenshots: strings }));

export function checkPluginManifest(target: ScanTarget, manifest: ParsedManifest): void {
  const rules = RULES_BY_ECOSYSTEM[manifest.ecosystem] ?? COMMON_RULES;
  checkNameAndVersion(target, manifest, rules);
  checkPaths(target, manifest, rules);
}

function checkNameAndVersion({ findings }: ScanTarget, manifest: ParsedManifest, rules: FormatRules): void {
  const { name, version, source } = manifest;
  if (!name) findings.add(rules.missingName, source);
  else if (rules.badName && !KEBAB_CASE.test(name)) findings.add(rules.badName, source, { at: '"name"' });
  if (version !== undefined && !SEMANTIC_VERSION.test(version)) {
    findings.add(rules.badVersion, source, { at: '"version"' });
  }
}

function checkPaths(target: ScanTarget, { rootPath, source, fields }: ParsedManifest, rules: FormatRules): void {
  const { findings, tree } = target;
  const pathsByField = { ...PathFields.parse(fields), ...Images.parse(fields.interface) };
  for (const [field, paths] of Object.entries(pathsByField)) {
    for (const path of paths.filter((each) => !each.startsWith('https:'))) {
      const file = posix.join(rootPath, path);
      if (leavesFolder(path)) {
        findings.add(rules.unsafePath, source, { at: path, description: `${path} is outside the package.` });
      } else if (tree.kindOf(file) === 'missing') {
        const rule = field === 'skills' ? SKILLS_DIR_MISSING : REFERENCED_FILE_MISSING;
        findings.add(rule, source, { at: path, description: `${path} is not in the package.` });
      } else if (field === 'hooks' || field === 'mcpServers') {
        checkNamedConfig(target, file, field);
      }
    }
  }
}

/** A manifest can keep its hooks or servers in a file of any name, in any folder. */
function checkNamedConfig(target: ScanTarget, file: string, field: 'hooks' | 'mcpServers'): void {
  const source = target.source(file);
  const config = target.config(source);
  if (config) checkLaunches(target, source, { [field]: config[field] ?? config });
}
