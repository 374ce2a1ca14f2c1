import { posix } from 'node:path';
import * as z from 'zod/mini';
import { GUARD_NAME } from '../../catalog/entry.ts';
import { anything, lenient } from '../../formats/schemas.ts';
import { rowsOf } from '../../harnesses/adapters/dsh/patch-file.ts';
import { messageOf } from '../../model/errors.ts';
import type { ParsedManifest } from '../packages.ts';
import { leavesFolder } from '../paths.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';
import { checkLaunches } from './launches.ts';
import { HOOKS_DISABLED } from './off-switches.ts';

export const DSH_BUNDLE_INVALID: ScanRule = {
  id: 'DSH_BUNDLE_INVALID',
  category: 'manifest',
  component: 'manifest',
  severity: 'medium',
  title: 'The dsh bundle has no readable patch file',
  remedy: 'Point dsh.bundle.patch at a YAML list of rows.',
};

export const DSH_BUNDLE_PATH_UNSAFE: ScanRule = {
  id: 'DSH_BUNDLE_PATH_UNSAFE',
  category: 'manifest',
  component: 'manifest',
  severity: 'high',
  title: "The bundle's patch path leads out of the package",
  remedy: 'Use a path inside it.',
};

const MCP_CLIENT = '@deepseek-ai/dsh-mcp-client';

const DshSection = lenient(z.object({ bundle: anything }));
const Bundle = lenient(z.object({ patch: anything }));

/** Checks the `dsh.bundle` of a package.json, and the patch file that it names. */
export function checkDshBundle(target: ScanTarget, { rootPath, source, fields }: ParsedManifest): void {
  const bundle = DshSection.parse(fields.dsh)?.bundle;
  if (bundle === undefined) return;
  const patch = String(Bundle.parse(bundle)?.patch);
  if (leavesFolder(patch)) {
    target.findings.add(DSH_BUNDLE_PATH_UNSAFE, source, { at: patch });
    return;
  }
  try {
    checkPatchFile(target, rootPath, patch);
  } catch (error) {
    target.findings.add(DSH_BUNDLE_INVALID, source, { at: '"bundle"', description: messageOf(error) });
  }
}

function checkPatchFile(target: ScanTarget, rootPath: string, patch: string): void {
  const source = target.source(posix.join(rootPath, patch));
  const rows = rowsOf(source.text, patch);
  if (rows.length === 0) throw new Error(`${patch} is missing or empty.`);

  const clients = rows.filter(({ name }) => name === MCP_CLIENT);
  const mcpServers = Object.fromEntries(clients.map(({ id, config }) => [String(id), config]));
  checkLaunches(target, source, { mcpServers });

  const disablesGuard = rows.some(({ id, disabled }) => disabled && String(id).startsWith(GUARD_NAME));
  if (disablesGuard) target.findings.add(HOOKS_DISABLED, source, { at: GUARD_NAME });
}
