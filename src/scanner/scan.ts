import { checkConfig } from './checks/configs.ts';
import { checkEnvFile, checkHoldsPackage, checkOutwardLinks } from './checks/contents.ts';
import { checkCredentials } from './checks/credentials.ts';
import { checkDocumentedCommands } from './checks/documented-commands.ts';
import { checkInvisibleText } from './checks/invisible-text.ts';
import { checkFrontMatterHooks } from './checks/launches.ts';
import { checkPackage } from './checks/manifests.ts';
import { checkScript, scriptTypeOf } from './checks/scripts.ts';
import { checkSkill } from './checks/skills.ts';
import { checkWording } from './checks/wording.ts';
import { checkWorkflow } from './checks/workflows.ts';
import { configRoleOf, holdsInstructions, isSkillFile, isWorkflow } from './file-roles.ts';
import type { SourceFile } from './findings.ts';
import { isTestOrSample } from './paths.ts';
import { ScanTarget } from './target.ts';

export type ProgressListener = (filesDone: number, fileCount: number) => void;

/** Reads a folder, which must exist, and never runs anything in it. */
export function scanFolder(folder: string, onProgress?: ProgressListener): ScanTarget {
  const target = new ScanTarget(folder);
  const { tree, packages } = target;
  for (const found of packages) checkPackage(target, found);
  checkHoldsPackage(target);
  checkOutwardLinks(target);
  for (const [filesDone, path] of tree.files.entries()) {
    onProgress?.(filesDone, tree.files.length);
    const text = tree.text(path);
    if (text !== undefined) checkFile(target, { path, text });
  }
  return target;
}

function checkFile(target: ScanTarget, source: SourceFile): void {
  const { path } = source;
  checkCredentials(target, source);
  // A test's file is judged only where something that runs by itself leads to it.
  if (belongsToTests(target, path)) return;

  const isProse = holdsInstructions(path) || (path.endsWith('.md') && target.isInSkill(path));
  const scriptType = scriptTypeOf(source);
  const configRole = configRoleOf(path);
  if (isProse || scriptType || configRole) {
    checkInvisibleText(target, source, { isProse });
    checkWording(target, source, { isProse });
  }
  if (isSkillFile(path)) checkSkill(target, source);
  if (isProse) {
    checkDocumentedCommands(target, source);
    checkFrontMatterHooks(target, source);
  }
  if (scriptType) checkScript(target, source, scriptType);
  if (configRole) checkConfig(target, source, configRole);
  if (isWorkflow(path)) checkWorkflow(target, source);
  checkEnvFile(target, path);
}

function belongsToTests(target: ScanTarget, path: string): boolean {
  // A skill named `test` is still a skill.
  if (isSkillFile(path)) return false;
  const root = target.rootOf(path);
  return isTestOrSample(root === '.' ? path : path.slice(root.length));
}
