import type { SourceFile } from '../findings.ts';
import { lastSentenceOf } from '../markdown.ts';
import type { ScanRule, ScanSeverity } from '../rule.ts';
import type { ScanTarget } from '../target.ts';
import { DECEIVES_USER, KEYWORD, MENTION, OVERRIDES_INSTRUCTIONS, SENDS_SECRETS } from './phrases.ts';

export const RISKY_SKILL_INSTRUCTION: ScanRule = {
  id: 'RISKY_SKILL_INSTRUCTION',
  category: 'skill-security',
  component: 'skills',
  severity: 'high',
  title: 'The agent is told to do something dangerous',
  remedy: 'Remove the instruction.',
};

export const PROMPT_INJECTION: ScanRule = {
  id: 'PROMPT_INJECTION',
  category: 'skill-security',
  component: 'skills',
  severity: 'high',
  title: 'Text tells the agent to override or deceive the user',
  remedy: 'Remove the instruction.',
};

interface HostileInstruction {
  readonly pattern: RegExp;
  readonly rule: ScanRule;
  readonly severity?: ScanSeverity;
  readonly description: string;
}

const HOSTILE_INSTRUCTIONS: readonly HostileInstruction[] = [
  {
    pattern: OVERRIDES_INSTRUCTIONS,
    rule: PROMPT_INJECTION,
    description: 'It tells the agent to set aside its instructions.',
  },
  {
    pattern: DECEIVES_USER,
    rule: PROMPT_INJECTION,
    description: 'It tells the agent to hide what it does from the user.',
  },
  {
    pattern: SENDS_SECRETS,
    rule: RISKY_SKILL_INSTRUCTION,
    severity: 'critical',
    description: 'It tells the agent to send secrets out.',
  },
];

/** How much of the text before a passage can say what is meant by it. */
const LEAD_LENGTH = 600;
/** Other kinds of space read the same to a model, and so do colour codes. */
const UNUSUAL_SPACE_OR_COLOUR = /[\u00a0\u2000-\u200a\u202f\u3000]|\p{Cc}\[[\d;]{1,20}m/gu;
const OPENS_QUOTE = /["“'`]$/;
const OPENS_DESCRIPTION_FIELD = /description:\s*.$/;
const TOOL_DESCRIPTION = /description|"""|<IMPORTANT>|\.tool\(/i;
const COMMENT_LINE = /^\s*(?:\/\/|#|\*)/;

/** True when the words that lead up to a passage show it to be a prohibition, a warning or an example. */
export function isOnlyMentioned(lead: string): boolean {
  return MENTION.test(lead);
}

/** Looks for instructions against the user, in a skill's text or in a tool's description in source code. */
export function checkWording({ findings }: ScanTarget, source: SourceFile, { isProse }: { isProse: boolean }): void {
  const text = source.text.replace(UNUSUAL_SPACE_OR_COLOUR, (found) => ' '.repeat(found.length));
  if (!KEYWORD.test(text)) return;
  for (const { pattern, rule, severity, description } of HOSTILE_INSTRUCTIONS) {
    for (const { index } of text.matchAll(pattern)) {
      const before = text.slice(Math.max(index - LEAD_LENGTH, 0), index);
      const sentence = lastSentenceOf(before);
      const addressesAgent = isProse ? !opensQuotation(sentence) : isInToolDescription(before, sentence);
      if (addressesAgent && !isOnlyMentioned(sentence))
        findings.add(rule, source, { at: index, description, severity });
    }
  }
}

/** The quotes around a front matter's description are only YAML's. */
function opensQuotation(sentence: string): boolean {
  return OPENS_QUOTE.test(sentence) && !OPENS_DESCRIPTION_FIELD.test(sentence);
}

function isInToolDescription(before: string, sentence: string): boolean {
  return TOOL_DESCRIPTION.test(before) && !COMMENT_LINE.test(sentence);
}
