import { UNKNOWN } from '../../paths/resolve.ts';

/** A word that expands to more than this many is cut short; the caller then counts the rest as unknown. */
const MAX_BRACE_WORDS = 512;
/** A range's members differ only in a number or letter, so a few stand for all. */
const MAX_RANGE_MEMBERS = 26;

/** Expands `{a,b}` and `{1..3}` in a word as written, leaving its quotes in place. */
export function expandBraces(word: string, spend: (characters: number) => void): string[] {
  const finished: string[] = [];
  const pending = [word];
  for (let rounds = 0; pending.length > 0 && rounds < MAX_BRACE_WORDS * 4; rounds++) {
    const next = pending.pop() as string;
    const group = firstGroup(next);
    spend(next.length * (8 + (group?.members.length ?? 0)));
    if (!group) finished.push(next);
    else pending.push(...group.members.map((member) => group.before + member + group.after).reverse());
    if (finished.length > MAX_BRACE_WORDS) break;
  }
  return pending.length > 0 ? [...finished, UNKNOWN] : finished;
}

interface Group {
  readonly before: string;
  readonly members: readonly string[];
  readonly after: string;
}

function firstGroup(word: string): Group | undefined {
  const open: { at: number; commas: number[]; isExpansion: boolean }[] = [];
  for (let at = 0; at < word.length; at++) {
    const character = word[at];
    if (character === '\\') at++;
    else if (character === "'" || character === '"') at = closingQuote(word, at);
    else if (character === '{') open.push({ at, commas: [], isExpansion: word[at - 1] === '$' });
    else if (character === ',') open.at(-1)?.commas.push(at);
    else if (character === '}') {
      const group = open.pop();
      if (!group || group.isExpansion) continue;
      const members = membersOf(word, [group.at, ...group.commas, at]);
      if (members) return { before: word.slice(0, group.at), members, after: word.slice(at + 1) };
    }
  }
  return undefined;
}

function closingQuote(word: string, opening: number): number {
  let at = opening + 1;
  while (at < word.length && word[at] !== word[opening]) at += word[opening] === '"' && word[at] === '\\' ? 2 : 1;
  return at;
}

function membersOf(word: string, bounds: readonly number[]): string[] | undefined {
  const members = bounds.slice(1).map((end, index) => word.slice((bounds[index] as number) + 1, end));
  return members.length > 1 ? members : rangeMembers(members[0] ?? '');
}

function rangeMembers(text: string): string[] | undefined {
  const [, first, last] = /^(-?\d{1,15}|[a-z])\.\.(-?\d{1,15}|[a-z])(?:\.\.-?\d+)?$/i.exec(text) ?? [];
  if (first === undefined || last === undefined) return undefined;
  const isNumeric = /\d/.test(first);
  const [from, to] = isNumeric ? [Number(first), Number(last)] : [first.charCodeAt(0), last.charCodeAt(0)];
  const length = Math.min(Math.abs(to - from) + 1, isNumeric ? 3 : MAX_RANGE_MEMBERS) || 1;
  const codes = Array.from({ length }, (_, step) => from + Math.sign(to - from) * step);
  return codes.map((code) => (isNumeric ? String(code) : String.fromCharCode(code)));
}
