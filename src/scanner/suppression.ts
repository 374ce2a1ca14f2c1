import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { matchesWildcard } from '../engine/paths/glob.ts';
import { withoutBom } from '../formats/bom.ts';
import { parseToml } from '../formats/toml.ts';
import { messageOf, UserError } from '../model/errors.ts';
import type { Finding } from './findings.ts';
import { isAtLeast, isSecurityRule, SEVERITIES } from './rules.ts';
import { leavesFolder, type Tree } from './tree.ts';

export const PROFILES = ['default', 'public-marketplace', 'strict-security'] as const;
export type Profile = (typeof PROFILES)[number];
const OWN_CONFIGS = ['.plugin-scanner.toml', '.codex-plugin-scanner.toml'];

const texts = z.optional(z.array(z.string()));
const schema = z.object({
  scanner: z.optional(
    z.object({ profile: z.optional(z.enum(PROFILES)), baseline_file: z.optional(z.string()), ignore_paths: texts }),
  ),
  rules: z.optional(
    z.object({
      enabled: texts,
      disabled: texts,
      severity_overrides: z.optional(z.record(z.string(), z.enum(SEVERITIES))),
    }),
  ),
});
type Config = z.infer<typeof schema>;

export interface SuppressionOptions {
  readonly config?: string;
  readonly baseline?: string;
  readonly trustConfig?: boolean;
}

export interface Suppressed {
  readonly findings: Finding[];
  readonly suppressed: number;
  /** Security findings that the target's own config tried to hide or soften. */
  readonly refused: number;
  readonly profile?: Profile;
}

/** A file that the caller names is trusted. One that the target names is read only from inside it. */
function readNamed(tree: Tree, path: string, isCallers: boolean): string | undefined {
  const file = resolve(tree.root, path);
  const inside = relative(tree.root, file);
  if (!leavesFolder(inside) || !isCallers) return leavesFolder(inside) ? undefined : tree.text(inside);
  try {
    return withoutBom(readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

function loadConfig(tree: Tree, named: string | undefined): Config {
  const path = named ?? OWN_CONFIGS.find((each) => tree.kindOf(each) === 'file');
  if (path === undefined) return {};
  const text = readNamed(tree, path, named !== undefined);
  if (text === undefined) throw new UserError(`The config ${path} cannot be read.`);
  const { data, error } = schema.safeParse(parseToml(text, path));
  if (!data) throw new UserError(`${path}: ${error.issues[0]?.path.join('.')} has a value that is not allowed.`);
  return data;
}

function loadBaseline(tree: Tree, path: string | undefined, isCallers: boolean): string[] {
  const text = (path && readNamed(tree, path, isCallers)?.trim()) || '';
  try {
    return text.startsWith('[') ? JSON.parse(text).map(String) : text.split('\n').map((line) => line.trim());
  } catch (error) {
    throw new UserError(`The baseline ${path} is not a JSON list: ${messageOf(error).split(',')[0]}`);
  }
}

export function suppress(tree: Tree, all: readonly Finding[], options: SuppressionOptions): Suppressed {
  const { scanner = {}, rules = {} } = loadConfig(tree, options.config);
  const isTrusted = options.trustConfig || options.config !== undefined;
  const callers = loadBaseline(tree, options.baseline, true);
  const hidden = [
    ...(rules.disabled ?? []),
    ...loadBaseline(tree, scanner.baseline_file, options.config !== undefined),
  ];
  let refused = 0;

  const findings = all.flatMap((finding) => {
    const { id } = finding.rule;
    if (callers.includes(id)) return [];
    const isIgnored = scanner.ignore_paths?.some((pattern) => matchesWildcard(pattern, finding.path));
    const isHidden = isIgnored || hidden.includes(id) || (!!rules.enabled?.length && !rules.enabled.includes(id));
    const severity = rules.severity_overrides?.[id] ?? finding.severity;
    if (!isTrusted && isSecurityRule(finding.rule) && (isHidden || !isAtLeast(severity, finding.severity))) {
      refused++;
      return finding;
    }
    return isHidden ? [] : { ...finding, severity };
  });
  return { findings, suppressed: all.length - findings.length, refused, profile: scanner.profile };
}
