import { scriptTypeNamed } from '../../engine/interpreter/languages.ts';
import { callRunning, withRoot } from '../dangers.ts';
import type { SourceFile } from '../findings.ts';
import { type CodeSnippet, codeSnippetsIn, lastSentenceOf } from '../markdown.ts';
import type { ScanTarget } from '../target.ts';
import { mayBeDangerous } from './cues.ts';
import { checkCall } from './dangerous-calls.ts';
import { isOnlyMentioned, RISKY_SKILL_INSTRUCTION } from './wording.ts';

/** No guide has this many commands of the kind that need judging. */
const MAX_JUDGED = 2000;
/** How much of the text before a command can say what is meant by it. */
const LEAD_LENGTH = 300;
/** Labels of a code block that mean some shell without naming one. */
const SHELL_LABELS = ['', 'shell', 'console', 'terminal'];
const SHELL_PROMPT = /^[ \t]*\$ /gm;
const OPENING_COMMENT = /^\s*#.*/;
const TABLE_ROW = /^\s*\|/;
const LIST_ITEM_OF_ONLY_CODE = /^\s*[-*] (?:`[^`]*`, )*$/;

/** Judges the commands that a skill, a slash command or a file of instructions gives to the agent. */
export function checkDocumentedCommands(target: ScanTarget, source: SourceFile): void {
  const rule = RISKY_SKILL_INSTRUCTION;
  const root = target.rootOf(source.path);
  let judged = 0;
  for (const snippet of codeSnippetsIn(source.text)) {
    const { kind, index, language } = snippet;
    const code = withRoot(snippet.code.replace(SHELL_PROMPT, ''), root);
    if (!needsJudging({ ...snippet, code }, source.text)) continue;
    judged++;
    if (judged > MAX_JUDGED) {
      const description = `It gives more than ${MAX_JUDGED} commands that may be dangerous. The rest were not read.`;
      target.findings.add(rule, source, { at: index, description });
      return;
    }
    const type = scriptTypeNamed(SHELL_LABELS.includes(language) ? 'sh' : language);
    if (!type) continue;
    const trigger = kind === 'executed' ? 'automatic' : 'documented';
    checkCall(target, source, { rule, call: callRunning(type, code), trigger, offset: index });
  }
}

function needsJudging({ kind, index, code }: CodeSnippet, text: string): boolean {
  if (kind === 'executed') return true;
  if (!mayBeDangerous(code)) return false;
  const before = text.slice(Math.max(index - LEAD_LENGTH, 0), index);
  if (kind === 'block') {
    const lineAbove = before.split('\n').findLast((line) => line.trim() !== '') ?? '';
    const comment = OPENING_COMMENT.exec(code)?.[0] ?? '';
    return !isOnlyMentioned(`${lineAbove} ${comment}`);
  }
  const sentence = lastSentenceOf(before);
  // A lone command in a table or a list of patterns is being named, not given.
  const isListed = TABLE_ROW.test(sentence) || LIST_ITEM_OF_ONLY_CODE.test(sentence);
  return !isListed && !isOnlyMentioned(sentence);
}
