import { posix } from 'node:path';
import { parseYaml } from '../../formats/yaml-config.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import { withRoot } from '../dangers.ts';
import type { Source } from '../findings.ts';
import type { Target } from '../target.ts';
import { mayBeDangerous, programOf } from './code.ts';
import { checkLaunches, reportDangers } from './launches.ts';
import { isOnlyMentioned } from './wording.ts';

const FRONT_MATTER = /^---[ \t]*\r?\n([\s\S]{0,20000}?)\r?\n---/;
/** A fenced block with its language, or code within a line. Claude Code runs the latter by itself after a `!`. */
const CODE =
  /^[ \t]*(?:```+|~~~+)[ \t]*(\w*).*\r?\n([\s\S]*?)(?:^[ \t]*(?:```|~~~)|(?![\s\S]))|(!?)`([^`\n]{6,2000})`/gm;
/** No guide has this many commands of the kind that need judging. */
const MOST_JUDGED = 2000;
const SHELLS = ['', 'shell', 'console', 'terminal'];

/** Judges the commands that a skill, a slash command or a file of instructions gives to the agent. */
export function checkCommandsIn(target: Target, source: Source): void {
  const { text, path } = source;
  let judged = 0;
  for (const { index, 1: language = '', 2: block, 3: bang, 4: inline = '' } of text.matchAll(CODE)) {
    const code = withRoot((block ?? inline).replace(/^[ \t]*\$ /gm, ''), target.rootOf(path));
    if (!bang && !mayBeDangerous(code)) continue;
    const paragraphs = text.slice(Math.max(index - 300, 0), index).split(block === undefined ? /\n|[.!?] / : /\n/);
    const lead =
      block === undefined
        ? paragraphs.at(-1)
        : `${paragraphs.findLast((line) => line.trim() !== '')} ${/^\s*#.*/.exec(code)?.[0] ?? ''}`;
    // A lone command in a table or a list of patterns is being named, not given.
    const isListed = block === undefined && /^\s*(?:\||[-*] (?:`[^`]*`, )*$)/.test(lead ?? '');
    if (!bang && (isListed || isOnlyMentioned(lead ?? ''))) continue;
    if (++judged > MOST_JUDGED) {
      const says = `It gives more than ${MOST_JUDGED} commands that may be dangerous. The rest were not read.`;
      target.findings.add('RISKY_SKILL_INSTRUCTION', source, { at: index, says });
      return;
    }
    const call: ToolCall | undefined = programOf(SHELLS.includes(language) ? 'sh' : language.toLowerCase(), code);
    if (call) reportDangers(target, 'RISKY_SKILL_INSTRUCTION', source, call, bang ? 'automatic' : 'documented', index);
  }
}

export function checkSkill(target: Target, source: Source): void {
  const { findings, tree } = target;
  // Harnesses accept front matter that is not strict YAML, so the two keys are looked for as text.
  const front = FRONT_MATTER.exec(source.text)?.[1] ?? '';
  const missing = ['name', 'description'].filter((key) => !new RegExp(`^["']?${key}["']?:\\s*\\S`, 'im').test(front));
  if (missing.length > 0)
    findings.add('SKILL_FRONTMATTER_INVALID', source, { says: `The front matter has no ${missing.join(' or ')}.` });
  for (const { index, 1: link = '' } of source.text.matchAll(
    /\]\(((?:\.\/)?(?:scripts|references|assets)\/[\w./-]+)[)#]/g,
  )) {
    if (tree.kindOf(posix.join(posix.dirname(source.path), link)) === 'missing')
      findings.add('SKILL_ASSET_MISSING', source, { at: index, says: `${link} is not in the skill.` });
  }
}

/** A skill or an agent can bring hooks of its own. */
export function checkFrontMatterHooks(target: Target, source: Source): void {
  const front = FRONT_MATTER.exec(source.text)?.[1] ?? '';
  const hooks = /^hooks:.*(?:\r?\n[ \t-].*)*/m.exec(front)?.[0];
  if (hooks === undefined) return;
  try {
    checkLaunches(target, source, parseYaml(hooks, source.path).toJS());
  } catch {
    target.findings.add('CLAUDE_HOOKS_INVALID', source, { at: 'hooks:' });
  }
}
