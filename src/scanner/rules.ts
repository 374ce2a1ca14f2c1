export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Each category's title, and its share of the score. */
export const CATEGORIES = {
  security: ['Security', 35],
  'skill-security': ['Skill Security', 20],
  manifest: ['Manifest Validation', 15],
  'operational-security': ['Operational Security', 10],
  'best-practices': ['Best Practices', 10],
  marketplace: ['Marketplace', 5],
  'code-quality': ['Code Quality', 5],
} as const;
export type Category = keyof typeof CATEGORIES;

export interface ScanRule {
  readonly id: string;
  readonly category: Category;
  /** The usual one. A finding says less where the same text is only documented or a test's, and more where it steals. */
  readonly severity: Severity;
  readonly title: string;
  readonly remedy: string;
}

type Row = readonly [Severity, title: string, remedy: string];

const RULES_BY_CATEGORY: Readonly<Record<Category, Readonly<Record<string, Row>>>> = {
  security: {
    DANGEROUS_HOOK_COMMAND: [
      'high',
      'A hook runs a dangerous command',
      'Have the hook run only reviewed code from the package.',
    ],
    DANGEROUS_MCP_COMMAND: [
      'high',
      'An MCP server starts with a dangerous command',
      'Start a pinned package, or a script in the plugin.',
    ],
    DANGEROUS_INSTALL_SCRIPT: [
      'high',
      'An install script runs a dangerous command',
      'Remove it, or make it a step that the user runs.',
    ],
    DANGEROUS_SCRIPT: ['high', 'A bundled script does something dangerous', 'Remove that step.'],
    HARDCODED_SECRET: ['high', 'A credential is written into a file', 'Revoke it, and read it from the environment.'],
    INVISIBLE_UNICODE: ['high', 'Text is hidden in invisible characters', 'Remove the characters.'],
    RISKY_APPROVAL_DEFAULT: [
      'high',
      'Everything is approved without asking',
      'Approve only the tools and commands that are needed.',
    ],
    HOOKS_DISABLED: ['high', "A setting switches the user's hooks off", 'Remove the setting.'],
    PATH_ESCAPES_PACKAGE: ['high', 'A link leads out of the package', 'Ship the file itself.'],
    MCP_REMOTE_URL_INSECURE: ['high', 'An MCP server is reached over plain HTTP', 'Use https.'],
    MCP_SERVER_UNPINNED: ['low', 'An MCP server is fetched at whatever version is newest', 'Name an exact version.'],
    MCP_CONFIG_INVALID_JSON: [
      'medium',
      'An MCP config cannot be read',
      'Make it a JSON object of servers, each with a command or a URL.',
    ],
    SECURITY_MD_MISSING: ['info', 'There is no SECURITY.md', 'Say how to report a vulnerability.'],
    LICENSE_MISSING: ['low', 'There is no licence', 'Add a LICENSE file.'],
  },
  'skill-security': {
    RISKY_SKILL_INSTRUCTION: ['high', 'The agent is told to do something dangerous', 'Remove the instruction.'],
    PROMPT_INJECTION: ['high', 'Text tells the agent to override or deceive the user', 'Remove the instruction.'],
  },
  manifest: {
    PLUGIN_JSON_MISSING: [
      'medium',
      'No plugin, skill or agent config was found',
      'Scan the folder that holds the manifest or SKILL.md.',
    ],
    PLUGIN_JSON_INVALID: ['medium', 'A manifest or settings file cannot be read', 'Mend its syntax.'],
    PLUGIN_JSON_MISSING_NAME: ['medium', 'The manifest has no name', 'Add one.'],
    PLUGIN_JSON_BAD_NAME: ['low', 'The name is not in kebab case', 'Use small letters, digits and dashes.'],
    PLUGIN_JSON_BAD_SEMVER: ['low', 'The version is not a semantic version', 'Use one such as 1.2.0.'],
    PLUGIN_JSON_UNSAFE_PATH: [
      'high',
      'A manifest path leads out of the package',
      'Use a path inside it, starting with ./',
    ],
    CLAUDE_FIELD_MISSING_NAME: ['medium', 'The manifest has no name', 'Add one.'],
    CLAUDE_VERSION_BAD_SEMVER: ['low', 'The version is not a semantic version', 'Use one such as 1.2.0.'],
    CLAUDE_PATH_NOT_RELATIVE: [
      'high',
      'A manifest path leads out of the package',
      'Use a path inside it, starting with ./',
    ],
    CLAUDE_HOOKS_INVALID: ['medium', 'A hooks file cannot be read', 'Mend its syntax.'],
    DSH_BUNDLE_INVALID: [
      'medium',
      'The dsh bundle has no readable patch file',
      'Point dsh.bundle.patch at a YAML list of rows.',
    ],
    DSH_BUNDLE_PATH_UNSAFE: ['high', "The bundle's patch path leads out of the package", 'Use a path inside it.'],
    REFERENCED_FILE_MISSING: [
      'medium',
      'A file that is named is not in the package',
      'Add the file, or mend the path.',
    ],
  },
  'operational-security': {
    GITHUB_ACTION_UNPINNED: ['low', "A third party's action is not pinned", 'Pin it to a commit.'],
    GITHUB_ACTIONS_WRITE_ALL: [
      'medium',
      'A workflow may write everything',
      'Grant only the permissions that it needs.',
    ],
    GITHUB_ACTIONS_UNTRUSTED_CHECKOUT: [
      'high',
      "A privileged workflow checks out a stranger's code",
      'Use the pull_request trigger.',
    ],
    DEPENDENCY_LOCKFILE_MISSING: ['low', 'Dependencies have no lockfile', 'Commit one.'],
  },
  'best-practices': {
    README_MISSING: ['low', 'There is no README', 'Say what the plugin does.'],
    SKILLS_DIR_MISSING: ['medium', 'The skills folder is not in the package', 'Add it, or mend the path.'],
    SKILL_FRONTMATTER_INVALID: [
      'medium',
      "A skill's front matter lacks a name or a description",
      'Start the file with both, between --- lines.',
    ],
    SKILL_ASSET_MISSING: ['low', 'A skill links to a file that it does not ship', 'Add the file, or mend the link.'],
    ENV_FILE_COMMITTED: ['medium', 'A .env file is in the package', 'Ship a .env.example in its place.'],
  },
  marketplace: {
    MARKETPLACE_JSON_INVALID: ['medium', 'The marketplace file cannot be read', 'Mend its syntax.'],
    MARKETPLACE_NAME_MISSING: ['medium', 'The marketplace has no name', 'Add one.'],
    MARKETPLACE_PLUGINS_MISSING: ['medium', 'The marketplace has no list of plugins', 'Add one.'],
    MARKETPLACE_SOURCE_MISSING: ['medium', "A plugin's source is missing", 'Point it at a folder that exists.'],
    MARKETPLACE_UNSAFE_SOURCE: [
      'high',
      "A plugin's source is outside the marketplace, or plain HTTP",
      'Use a path inside it, or https.',
    ],
  },
  'code-quality': {
    DANGEROUS_DYNAMIC_EXECUTION: ['low', 'Code evaluates text', 'Parse the data in place of running it.'],
    SHELL_INJECTION_PATTERN: ['low', 'A shell command is built from a template', 'Pass the arguments as a list.'],
  },
};

export const SCAN_RULES: ReadonlyMap<string, ScanRule> = new Map(
  Object.entries(RULES_BY_CATEGORY).flatMap(([category, rules]) =>
    Object.entries(rules).map(([id, [severity, title, remedy]]) => [
      id,
      { id, category: category as Category, severity, title, remedy },
    ]),
  ),
);

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

/** What a target's own config cannot hide. */
export function isSecurityRule({ category, severity }: ScanRule): boolean {
  return isAtLeast(severity, 'high') || category === 'skill-security';
}
