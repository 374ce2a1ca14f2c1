// This reads Markdown as an agent meets it, as raw text, and on purpose not as CommonMark. There a stray backtick on an
// earlier line, an indent or an HTML comment turns code into something else, while a harness or a model still runs it.
// A syntax tree also takes hundreds of times the memory of a hostile file.
import { anyOf, sequence, withFlags } from './patterns.ts';

const FRONT_MATTER = /^---[ \t]*\r?\n(?<fields>[\s\S]{0,20000}?)\r?\n---/;

const OPENING_FENCE = /^[ \t]*(?:```+|~~~+)[ \t]*(?<language>\w*).*\r?\n/;
const CLOSING_FENCE = /^[ \t]*(?:```|~~~)/;
const END_OF_TEXT = /(?![\s\S])/;
const FENCED_BLOCK = sequence(OPENING_FENCE, /(?<block>[\s\S]*?)/, anyOf(CLOSING_FENCE, END_OF_TEXT));
const INLINE_CODE = /(?<bang>!?)`(?<inline>[^`\n]{6,2000})`/;
const CODE = withFlags('gm', anyOf(FENCED_BLOCK, INLINE_CODE));

const RELATIVE_LINK = /\]\((?<path>[\w./-]+)[)#]/g;
const SENTENCE_END = /\n|[.!?] /;

export interface CodeSnippet {
  /** `executed` is inline code after a `!`, which a harness runs by itself when it loads the text. */
  readonly kind: 'block' | 'inline' | 'executed';
  /** Where it starts in the text, with its opening marks. */
  readonly index: number;
  /** A block's label, or empty. */
  readonly language: string;
  readonly code: string;
}

/** The text between the `---` lines at the top, or empty. */
export function frontMatterOf(text: string): string {
  return FRONT_MATTER.exec(text)?.groups?.fields ?? '';
}

export function* codeSnippetsIn(text: string): Generator<CodeSnippet> {
  for (const { index, groups = {} } of text.matchAll(CODE)) {
    const { language = '', block, bang, inline = '' } = groups;
    if (block !== undefined) yield { kind: 'block', index, language, code: block };
    else yield { kind: bang ? 'executed' : 'inline', index, language, code: inline };
  }
}

/** The links whose destination is a plain path, without any `#fragment`. */
export function* pathLinksIn(text: string): Generator<{ index: number; path: string }> {
  for (const { index, groups } of text.matchAll(RELATIVE_LINK)) yield { index, path: groups?.path ?? '' };
}

/** The sentence in which a text breaks off, up to that point. */
export function lastSentenceOf(text: string): string {
  return text.split(SENTENCE_END).at(-1) ?? '';
}
