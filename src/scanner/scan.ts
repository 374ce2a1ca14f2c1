import { posix } from 'node:path';
import { checkCredentials, checkScript, languageOf, programOf } from './checks/code.ts';
import { checkLaunches } from './checks/launches.ts';
import { checkPackage } from './checks/manifests.ts';
import { checkSettings, checkWorkflow } from './checks/settings.ts';
import { checkCommandsIn, checkFrontMatterHooks, checkSkill } from './checks/skills.ts';
import { checkInvisible, checkWording } from './checks/wording.ts';
import type { Source } from './findings.ts';
import { Target } from './target.ts';
import { isTestOrSample } from './tree.ts';

/** Files that a harness reads as settings, with the rule for one that cannot be parsed. */
const CONFIGS: readonly (readonly [RegExp, string | undefined])[] = [
  [/(?:^|[/.])mcp(?:[-_]config)?\.json$/i, 'MCP_CONFIG_INVALID_JSON'],
  [/(?:^|\/)hooks\.json$|\.github\/hooks\/[^/]+\.json$/, 'CLAUDE_HOOKS_INVALID'],
  [
    /(?:\.claude|\.gemini|copilot)\/settings(?:\.local)?\.json$|\.codex\/config\.toml$|(?:^|\/)opencode\.jsonc?$/,
    'PLUGIN_JSON_INVALID',
  ],
  [/(?:^|[/.])(?:plugin|package|gemini-extension|settings(?:\.local)?|openclaw)\.json$/, undefined],
];
const ALWAYS_READ =
  /(?:^|\/)(?:(?:SKILL|AGENTS|CLAUDE|GEMINI|SOUL|copilot-instructions)(?:\.\w+)?\.md|\.cursorrules)$/i;
const IN_AGENT_FOLDER = /(?:^|\/)(?:skills?|commands?|agents?|rules|prompts|instructions)\/.*\.(?:mdc?|toml)$/i;

/** Reads a folder, and never runs anything in it. `onProgress` gets the files done and their number. */
export function scanFolder(folder: string, onProgress?: (done: number, total: number) => void): Target {
  const target = new Target(folder);
  const { tree, findings, packages } = target;
  for (const found of packages) checkPackage(target, found);
  if (packages.length === 0) findings.add('PLUGIN_JSON_MISSING', { path: '.', text: '' });
  for (const [path, destination] of tree.outwardLinks)
    findings.add('PATH_ESCAPES_PACKAGE', { path, text: '' }, { says: `It leads to ${destination}.` });

  const skillFolders = new Set(
    packages.filter(({ packageKind }) => packageKind === 'skill').map(({ rootPath }) => rootPath),
  );
  const isInSkill = (path: string): boolean =>
    skillFolders.has(path) || (path !== '.' && isInSkill(posix.dirname(path)));
  for (const [done, path] of tree.files.entries()) {
    onProgress?.(done, tree.files.length);
    const text = tree.text(path);
    if (text !== undefined) checkFile(target, { path, text }, isInSkill(path));
  }
  return target;
}

function checkFile(target: Target, source: Source, isInSkill: boolean): void {
  const { path } = source;
  checkCredentials(target, source);
  // A test's file is judged only where something that runs by itself leads to it. A skill named `test` is still a skill.
  const isSkill = /(?:^|\/)SKILL\.md$/i.test(path);
  const root = target.rootOf(path);
  if (isTestOrSample(root === '.' ? path : path.slice(root.length)) && !isSkill) return;

  const isProse = ALWAYS_READ.test(path) || IN_AGENT_FOLDER.test(path) || (isInSkill && path.endsWith('.md'));
  const isProgram = programOf(languageOf(source), '') !== undefined;
  const config = CONFIGS.find(([pattern]) => pattern.test(path));
  if (isProse || isProgram || config) {
    checkInvisible(target, source, isProse);
    checkWording(target, source, isProse);
  }
  if (isSkill) checkSkill(target, source);
  if (isProse) {
    checkCommandsIn(target, source);
    checkFrontMatterHooks(target, source);
  }
  if (isProgram) checkScript(target, source);
  const settings = config && target.config(source, config[1]);
  if (settings) {
    checkLaunches(target, source, settings);
    checkSettings(target, source, settings);
  }
  if (/\.github\/workflows\/[^/]+\.ya?ml$/.test(path)) checkWorkflow(target, source);
  if (/(?:^|\/)\.env(?:\.local|\.production)?$/.test(path))
    target.findings.add('ENV_FILE_COMMITTED', { path, text: '' });
}
