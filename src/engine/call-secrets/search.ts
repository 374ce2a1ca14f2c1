import { MASK_START } from '../../model/mask.ts';
import { UNKNOWN } from '../paths/resolve.ts';
import { isDevelopmentValue } from '../redact/known/development-values.ts';
import { isPlaceholder } from '../redact/placeholders.ts';
import type { Detector, Range } from '../redact/span.ts';
import { pointsElsewhere } from './names.ts';
import type { CallSecret } from './secret.ts';

/** What some shell, or JSON, may put between two characters of a value. */
const QUOTING = /\\\r?\n|[\\'"`^$%]/g;
const UNQUOTED_RUN = /\\\r?\n|([^\\'"`^$%]+)/g;
const BETWEEN_LEAD_AND_VALUE = /[\s=:,]/g;
/** A mask, which may have been cut short. */
const ANY_MASK = /\[REDACTED:[a-z\d:-]*[\]…]?/g;
/** JSON, or a password such as `$ecret9`, which a shell was given in single quotes. */
const ONLY_LIKE_TEMPLATE = /^\{"|^\$[A-Z]?[a-z]+[A-Z]*\d/;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
/** Such a password may well be the name of a user, a database or a folder too. */
const ORDINARY_WORDS = /^[a-z _./-]+$/;
const ESCAPED_SPACE = /\\[nrt]$/;

/** These bound the work on a call that is made to be slow. */
const MAX_SECRETS = 300;
const MAX_OCCURRENCES = 500;
const LONGEST_WRITTEN = 128 * 1024;
const LEAD_LENGTH = 12;
/** What is left of a value beside a variable or a mask counts from this length. */
const SHORTEST_PIECE = 4;
const SHORTEST_DISTINCT = 8;

interface Sought {
  readonly value: string;
  readonly bare: string;
  readonly lead: string;
  /** Where it counts apart from after its lead. */
  readonly reach: 'anywhere' | 'as-word' | 'nowhere';
}

/** Finds the secrets of a call in any text about it, however they are quoted there. */
export class CallSecrets {
  private readonly sought = new Map<string, Sought>();

  /** `written` is the call's text. A common word that stands there after its option is a secret in that place alone. */
  add(secrets: readonly CallSecret[], written = ''): this {
    const pieces = secrets.flatMap(piecesOf);
    if (pieces.length === 0) return this;
    const source = withoutQuoting(written.slice(0, LONGEST_WRITTEN));
    for (const { value, lead } of pieces) {
      const bare = withoutQuoting(value);
      const key = `${lead}\n${value}`;
      if (bare.trim() === '' || this.sought.has(key) || this.sought.size >= MAX_SECRETS) continue;
      const sought = { value, bare, lead: compact(withoutQuoting(lead)).slice(-LEAD_LENGTH) };
      this.sought.set(key, { ...sought, reach: reachOf(sought, source) });
    }
    return this;
  }

  readonly detector: Detector = (text, spans) => {
    if (this.sought.size === 0) return;
    const bareText = withoutQuoting(text);
    const present = [...this.sought.values()].filter(({ bare }) => bareText.includes(bare));
    if (present.length === 0) return;
    const positions = positionsIn(text);
    const found = present.flatMap((sought) =>
      occurrences(bareText, sought.bare).flatMap((at) => {
        const range = rangeOf(sought, text, positions[at] ?? 0, (positions[at + sought.bare.length - 1] ?? 0) + 1);
        const counts =
          sought.reach === 'anywhere' ||
          isLed(sought, bareText, at) ||
          (sought.reach === 'as-word' && isWord(text, range));
        return counts ? { ...range, kind: 'secret' } : [];
      }),
    );
    for (const span of outsideMasks(text, found)) spans.push(span);
  };
}

/** The parts of the spans that no mask in the text covers. */
export function outsideMasks<Span extends Range>(text: string, spans: readonly Span[]): readonly Span[] {
  if (spans.length === 0 || !text.includes(MASK_START)) return spans;
  const blanked = text.replace(ANY_MASK, (mask) => UNKNOWN.repeat(mask.length));
  return spans.flatMap((span) => {
    const covered = blanked.slice(span.start, span.end);
    if (!covered.includes(UNKNOWN)) return span;
    return [...covered.matchAll(/[^\0]+/g)]
      .filter(([part]) => part.length >= SHORTEST_PIECE)
      .map(({ index, 0: part }) => ({ ...span, start: span.start + index, end: span.start + index + part.length }));
  });
}

/** The parts of a value that are written out, and neither unknown nor masked already. */
function piecesOf({ value, lead }: CallSecret): CallSecret[] {
  const pieces = value.replace(ANY_MASK, UNKNOWN).split(/[\0\r\n]/);
  if (pointsElsewhere(value) || (!ONLY_LIKE_TEMPLATE.test(value) && isPlaceholder(pieces.join('')))) return [];
  return pieces.flatMap((piece, at) =>
    pieces.length === 1 || piece.length >= SHORTEST_PIECE ? { value: piece, lead: at === 0 ? lead : '' } : [],
  );
}

function reachOf(sought: Omit<Sought, 'reach'>, source: string): Sought['reach'] {
  const { value, bare } = sought;
  if (bare.length < SHORTEST_PIECE || ORDINARY_WORDS.test(bare) || isDevelopmentValue(value))
    return occurrences(source, bare).some((at) => isLed(sought, source, at)) ? 'nowhere' : 'as-word';
  return bare.length >= SHORTEST_DISTINCT ? 'anywhere' : 'as-word';
}

function isLed({ lead }: Pick<Sought, 'lead'>, bareText: string, at: number): boolean {
  return lead !== '' && compact(bareText.slice(Math.max(at - 4 * LEAD_LENGTH, 0), at)).endsWith(lead);
}

/** A folder that has the name of a password is still a folder. */
function isWord(text: string, { start, end }: Range): boolean {
  const before = text.slice(Math.max(start - 2, 0), start);
  const startsWord = ESCAPED_SPACE.test(before) || !(WORD_CHARACTER.test(before.slice(-1)) || before.endsWith('/'));
  return startsWord && !WORD_CHARACTER.test(text.charAt(end));
}

/** A value may itself begin or end with a character that quotes. */
function rangeOf({ value, bare }: Sought, text: string, start: number, end: number): Range {
  const exactStart = start - value.indexOf(bare.charAt(0));
  return exactStart >= 0 && text.startsWith(value, exactStart)
    ? { start: exactStart, end: exactStart + value.length }
    : { start, end };
}

function withoutQuoting(text: string): string {
  return text.replace(QUOTING, '');
}

function compact(text: string): string {
  return text.replace(BETWEEN_LEAD_AND_VALUE, '').toLowerCase();
}

/** For each character of a text without its quoting, where it stands in the text. */
function positionsIn(text: string): number[] {
  const positions: number[] = [];
  for (const { index, 1: run = '' } of text.matchAll(UNQUOTED_RUN))
    for (let offset = 0; offset < run.length; offset++) positions.push(index + offset);
  return positions;
}

function occurrences(text: string, part: string): number[] {
  const found: number[] = [];
  for (
    let at = text.indexOf(part);
    at >= 0 && found.length < MAX_OCCURRENCES;
    at = text.indexOf(part, at + part.length)
  )
    found.push(at);
  return found;
}
