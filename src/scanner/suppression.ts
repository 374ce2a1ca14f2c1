import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { matchesWildcard } from '../engine/paths/glob.ts';
import { withoutBom } from '../formats/bom.ts';
import { parseToml } from '../formats/toml.ts';
import { attempt, messageOf, UserError } from '../model/errors.ts';
import type { ScanFinding } from './findings.ts';
import { leavesFolder } from './paths.ts';
import { isAtLeast, PROFILES, type Profile, SCAN_SEVERITIES, type ScanRule } from './rule.ts';
import type { Tree } from './tree.ts';

const OWN_CONFIGS = ['.plugin-scanner.toml', '.codex-plugin-scanner.toml'];

const stringList = z.optional(z.array(z.string()));
const ScannerConfig = z.object({
  scanner: z.optional(
    z.object({
      profile: z.optional(z.enum(PROFILES)),
      baseline_file: z.optional(z.string()),
      ignore_paths: stringList,
    }),
  ),
  rules: z.optional(
    z.object({
      enabled: stringList,
      disabled: stringList,
      severity_overrides: z.optional(z.record(z.string(), z.enum(SCAN_SEVERITIES))),
    }),
  ),
});
type ScannerConfig = z.infer<typeof ScannerConfig>;

const Baseline = z.array(z.coerce.string());

/** Paths are relative to the scanned folder. */
export interface SuppressionOptions {
  readonly config?: string;
  readonly baseline?: string;
  readonly trustConfig?: boolean;
}

export interface SuppressionCounts {
  readonly suppressed: number;
  /** Security findings that the target's own config tried to hide or soften. */
  readonly refused: number;
}

interface Suppression {
  readonly kept: ScanFinding[];
  readonly counts: SuppressionCounts;
  /** The one that the config asks for. */
  readonly profile?: Profile;
}

/** A file that the caller names is trusted. One that the target names is read only from inside it. */
type NamedBy = 'caller' | 'target';

/** Applies the config and the baselines. The target's own config cannot hide a security finding unless it is trusted. */
export function suppress(tree: Tree, all: readonly ScanFinding[], options: SuppressionOptions): Suppression {
  const configNamedBy = options.config === undefined ? 'target' : 'caller';
  const isTrusted = options.trustConfig || configNamedBy === 'caller';
  const config = loadConfig(tree, options.config, configNamedBy);
  const callersBaseline = loadBaseline(tree, options.baseline, 'caller');
  const configsBaseline = loadBaseline(tree, config.scanner?.baseline_file, configNamedBy);

  const kept: ScanFinding[] = [];
  let refused = 0;
  for (const finding of all) {
    const { rule } = finding;
    if (callersBaseline.includes(rule.id)) continue;
    const isHidden = configsBaseline.includes(rule.id) || isHiddenBy(config, finding);
    const severity = config.rules?.severity_overrides?.[rule.id] ?? finding.severity;
    const isSoftened = !isAtLeast(severity, finding.severity);
    if ((isHidden || isSoftened) && !isTrusted && needsTrustToHide(rule)) {
      refused++;
      kept.push(finding);
    } else if (!isHidden) {
      kept.push({ ...finding, severity });
    }
  }
  return { kept, counts: { suppressed: all.length - kept.length, refused }, profile: config.scanner?.profile };
}

function needsTrustToHide({ category, severity }: ScanRule): boolean {
  return isAtLeast(severity, 'high') || category === 'skill-security';
}

function isHiddenBy({ scanner, rules }: ScannerConfig, { rule, path }: ScanFinding): boolean {
  const { enabled = [], disabled = [] } = rules ?? {};
  if (disabled.includes(rule.id)) return true;
  if (enabled.length > 0 && !enabled.includes(rule.id)) return true;
  return (scanner?.ignore_paths ?? []).some((pattern) => matchesWildcard(pattern, path));
}

function loadConfig(tree: Tree, named: string | undefined, namedBy: NamedBy): ScannerConfig {
  const path = named ?? OWN_CONFIGS.find((each) => tree.kindOf(each) === 'file');
  if (path === undefined) return {};
  const text = readNamed(tree, path, namedBy);
  if (text === undefined) throw new UserError(`The config ${path} cannot be read.`);
  const { data, error } = ScannerConfig.safeParse(parseToml(text, path));
  if (!data) throw new UserError(`${path}: ${error.issues[0]?.path.join('.')} has a value that is not allowed.`);
  return data;
}

/** The rule ids in a JSON list, or on a line each. A missing file lists none. */
function loadBaseline(tree: Tree, path: string | undefined, namedBy: NamedBy): string[] {
  if (!path) return [];
  const text = readNamed(tree, path, namedBy)?.trim() ?? '';
  if (!text.startsWith('[')) return text.split('\n').map((line) => line.trim());
  try {
    return Baseline.parse(JSON.parse(text));
  } catch (error) {
    // After the comma, the parser's message quotes the file.
    throw new UserError(`The baseline ${path} is not a JSON list: ${messageOf(error).split(',')[0]}`);
  }
}

function readNamed(tree: Tree, path: string, namedBy: NamedBy): string | undefined {
  const file = resolve(tree.root, path);
  const inside = relative(tree.root, file);
  if (!leavesFolder(inside)) return tree.text(inside);
  return namedBy === 'caller' ? attempt(() => withoutBom(readFileSync(file, 'utf8'))) : undefined;
}
