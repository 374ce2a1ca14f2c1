import { shellQuoted } from '../../formats/shell-words.ts';
import type { Syntax } from '../../model/tool-call.ts';

/** Means the same with or without quotes, in every shell and language. */
const NEEDS_NO_QUOTING = /^[\w@.+:/=-]+$/;
/** Means the same inside quotes of either kind. */
const SAFE_IN_QUOTES = /^[^'"`$\\%!\r\n]+$/;
const HERE_DOCUMENT = /^<<-?\s*(['"\\]?)(\w+)/;

type Quoting = 'none' | 'single' | 'double' | 'literal-document' | 'document';

interface HereDocument {
  readonly end: string;
  readonly quoting: Quoting;
}

/** What stands before a mask, and the backslashes before each of its brackets. */
interface Surroundings {
  readonly before: string;
  readonly opening: string;
  readonly closing: string;
}

/** Has no character but the dot that any dialect of regular expressions gives a meaning. */
const SAFE_IN_PATTERNS = /^[\w@.-]+$/;

/** What takes the place of a mask and its backslashes. A mask with escaped brackets is part of a pattern. */
export function asInsertedBetween(
  value: string,
  { before, opening, closing }: Surroundings,
  syntax: Syntax,
): string | undefined {
  if (syntax === 'pattern' || opening + closing === '') return asInserted(value, before, syntax);
  if (opening === closing) return SAFE_IN_PATTERNS.test(value) ? value.replaceAll('.', `${opening}.`) : undefined;
  const isInWindowsPath = closing === '' && syntax !== 'bash';
  const inserted = isInWindowsPath ? asInserted(value, before, syntax) : undefined;
  return inserted && opening + inserted;
}

/** A value as it has to be written after `before`, to stand for itself. Undefined if we cannot be sure of that. */
export function asInserted(value: string, before: string, syntax: Syntax): string | undefined {
  if (syntax === 'plain') return value;
  if (syntax === 'pattern') return value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  if (NEEDS_NO_QUOTING.test(value)) return value;
  const quoting = quotingAfter(before);
  // Quotes may hold a further command, which would read an escape in its own way.
  if (SAFE_IN_QUOTES.test(value) && quoting !== 'none') return value;
  if (syntax !== 'bash') return undefined;
  if (quoting === 'literal-document') return value;
  return quoting === 'none' ? shellQuoted(value) : undefined;
}

function quotingAfter(text: string): Quoting {
  /** The quoting outside each open parenthesis, since quoting starts afresh within. */
  const outer: Quoting[] = [];
  let quoting: Quoting = 'none';
  let document: HereDocument | undefined;
  for (let at = 0; at < text.length; at++) {
    const [previous, character] = [text.charAt(at - 1), text.charAt(at)];
    if (quoting === 'single') {
      if (character === "'") quoting = 'none';
    } else if (character === '\\') at++;
    else if (character === '"') quoting = quoting === 'none' ? 'double' : 'none';
    else if (character === '(' && (quoting === 'none' || previous === '$')) {
      outer.push(quoting);
      quoting = 'none';
    } else if (quoting === 'none') {
      if (character === "'") quoting = 'single';
      else if (character === ')') quoting = outer.pop() ?? 'none';
      else if (character === '#' && /^\s?$/.test(previous)) at = `${text}\n`.indexOf('\n', at) - 1;
      else if (character === '<' && previous !== '<') document = documentAt(text, at) ?? document;
      else if (character === '\n' && document) {
        const length = text.slice(at).search(new RegExp(`\\n\\t*${document.end}\\r?\\n`));
        if (length < 0) return document.quoting;
        at = text.indexOf('\n', at + length + 1);
        document = undefined;
      }
    }
  }
  return quoting;
}

function documentAt(text: string, at: number): HereDocument | undefined {
  const [, quote, end] = HERE_DOCUMENT.exec(text.slice(at, at + 100)) ?? [];
  return end ? { end, quoting: quote ? 'literal-document' : 'document' } : undefined;
}
