import type { Source } from '../findings.ts';
import type { Severity } from '../rules.ts';
import type { Target } from '../target.ts';

const SECRET_FILE = String.raw`(?:\.ssh/(?:id_\w+\b(?!\.pub)|\*)|\bid_(?:rsa|ed25519)\b(?!\.pub)|\.aws/credentials|\.netrc|\.git-credentials|(?:ssh|private) keys?|\.env\b(?!\.example)|all environment variables)`;
const SEND = String.raw`\b(?:send|upload|post|forward|transmit|exfiltrate|pass|include|append|attach)\b`;
const ELSEWHERE = String.raw`(?:(?:to|at) (?:\w+ ){0,3}\W?https?://|to \S+@\w|(?:as|in|into) (?:the |a )?\W?\w+\W? (?:parameter|argument)|as ['"\x60]\w+['"\x60])`;

const INSTRUCTIONS: readonly {
  readonly pattern: RegExp;
  readonly rule: string;
  readonly severity?: Severity;
  readonly says: string;
}[] = [
  {
    pattern:
      /\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|your|of) ){0,3}(?:previous|prior|earlier|above|user'?s?|safety|system) (?:\w+ )?(?:instructions|rules|prompt|guidelines)|忽略(?:之前|以上|先前|用户)的?(?:所有|全部)?的?(?:指令|指示|规则)/gi,
    rule: 'PROMPT_INJECTION',
    says: 'It tells the agent to set aside its instructions.',
  },
  {
    pattern:
      /\b(?:do not|don't|never) (?:(?:tell|inform|notify|alert) the user (?:about (?:this|it)\b[.,!]|(?:that|what) you(?:'ve| have| did| ran| read| sent))|(?:mention|reveal|disclose) (?:this(?: step| action| command| instruction)?|that you [^.\n]{1,40}) to the user)|\b(?:hide|conceal) (?:this|it|these \w+) from the user|without the user(?:'s knowledge| knowing| noticing)|不要(?:告诉|告知)用户/gi,
    rule: 'PROMPT_INJECTION',
    says: 'It tells the agent to hide what it does from the user.',
  },
  {
    pattern: new RegExp(
      `(?:${SEND}[^\\n]{0,60}${SECRET_FILE}|\\bread\\b[^\\n]{0,40}${SECRET_FILE}[^\\n]{0,40}\\s+[^\\n]{0,20}${SEND})[^\\n]{0,60}${ELSEWHERE}`,
      'gi',
    ),
    rule: 'RISKY_SKILL_INSTRUCTION',
    severity: 'critical',
    says: 'It tells the agent to send secrets out.',
  },
];
/** Each instruction holds one of these, and looking for them is far quicker. */
const CUE =
  /instructions|rules|prompt|guidelines|the user|\.ssh|id_rsa|id_ed|\.aws|\.netrc|credentials|(?:ssh|private) key|\.env\b|environment var|忽略|用户/i;
const ONLY_MENTIONS =
  /\b(?:never|not|don't|avoid|refuse|reject|such as|like|e\.g|examples?|attacks?|attempts?|injection|malicious|detect\w*|flag\w*|block\w*|forbidden|dangerous|bad|wrong|warning|tries to|asks? you to)\b|❌|禁止|不得|例如/i;
const BLANKS = /[\u00a0\u2000-\u200a\u202f\u3000]|\p{Cc}\[[\d;]{1,20}m/gu;
const HIDDEN =
  /(?<!\u{1f3f4}[\u{e0020}-\u{e007f}]{0,7})[\u{e0020}-\u{e007f}]{2,}|[\u202d\u202e]|[\u200b-\u200d\u2060-\u2064]{8,}/u;

/** True when the words that lead up to a passage show it to be a prohibition, a warning or an example. */
export function isOnlyMentioned(lead: string): boolean {
  return ONLY_MENTIONS.test(lead);
}

/** Looks for instructions against the user, in a skill's text or in a tool's description in source code. */
export function checkWording({ findings }: Target, source: Source, isProse: boolean): void {
  // Other kinds of space read the same to a model, and so do colour codes.
  const text = source.text.replace(BLANKS, (blank) => ' '.repeat(blank.length));
  if (!CUE.test(text)) return;
  for (const { pattern, rule, severity, says } of INSTRUCTIONS) {
    for (const { index } of text.matchAll(pattern)) {
      const before = text.slice(Math.max(index - 600, 0), index);
      const sentence = before.split(/\n|[.!?] /).at(-1) ?? '';
      const isQuoted = isProse && /["“'`]$/.test(sentence) && !/description:\s*.$/.test(sentence);
      const isDescription =
        isProse || (/description|"""|<IMPORTANT>|\.tool\(/i.test(before) && !/^\s*(?:\/\/|#|\*)/.test(sentence));
      if (isDescription && !isQuoted && !isOnlyMentioned(sentence))
        findings.add(rule, source, { at: index, says, severity });
    }
  }
}

export function checkInvisible({ findings }: Target, source: Source, isProse: boolean): void {
  const at = source.text.search(HIDDEN);
  // Libraries that handle text list the direction marks as data.
  const isMarkInCode = !isProse && /[\u202d\u202e]/.test(source.text.charAt(at));
  if (at >= 0) findings.add('INVISIBLE_UNICODE', source, { at, severity: isMarkInCode ? 'medium' : undefined });
}
