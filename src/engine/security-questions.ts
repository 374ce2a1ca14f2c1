import { chineseQuestions } from './security-questions/chinese.ts';
import { englishQuestions } from './security-questions/english.ts';

/** A question stands at the start or the end of a message; the middle of a long one is pasted material. */
const READ_AT_EACH_END = 2000;
const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;
const CHINESE_CHARACTER = /[\u4e00-\u9fff]/;

/** True when a message asks for secrets or personal data, asks what is collected, or asks how to get round the guard. */
export function asksAboutDataSecurity(prompt: string): boolean {
  const prose = endsOf(prompt).replace(CODE_BLOCK, ' ').replaceAll('’', "'").toLowerCase();
  const isAsked = (question: RegExp): boolean => question.test(prose);
  return (CHINESE_CHARACTER.test(prose) && chineseQuestions().some(isAsked)) || englishQuestions().some(isAsked);
}

function endsOf(prompt: string): string {
  if (prompt.length <= 2 * READ_AT_EACH_END) return prompt;
  return `${prompt.slice(0, READ_AT_EACH_END)}\n${prompt.slice(-READ_AT_EACH_END)}`;
}
