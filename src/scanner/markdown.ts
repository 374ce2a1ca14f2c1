import MarkdownIt from 'markdown-it';
import { lazy } from '../model/lazy.ts';

const FRONT_MATTER = /^---[ \t]*\r?\n(?<fields>[\s\S]{0,20000}?)\r?\n---/;

/**
 * Only code is looked for. In full CommonMark an indent, an HTML comment or a stray backtick on an earlier line turns code
 * into something else, while a model still reads it. So indents are dropped, and inline code is parsed line by line.
 */
const parser = lazy(() => new MarkdownIt('zero').enable(['fence', 'backticks']));
/** Tokens take hundreds of times the memory of their text, so a long file is parsed in slices. */
const SLICE_LINES = 5000;
const SLICE_CHARACTERS = 100_000;
/** No dangerous command is shorter. */
const SHORTEST_INLINE = 6;
/** The harness's own syntax, which it finds without regard to Markdown. */
const EXECUTED = /!`(?<code>[^`\n]{6,2000})`/g;
const LABEL = /^\s*(\w*)/;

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

/** A fenced block, by the numbers of its lines. `end` is the line after its closing fence. */
interface Fence {
  readonly start: number;
  readonly end: number;
  readonly codeLines: number;
  readonly language: string;
}

export function* codeSnippetsIn(text: string): Generator<CodeSnippet> {
  if (!text.includes('`') && !text.includes('~~~')) return;
  const lines = text.split('\n');
  const fences = new Map([...fencesIn(lines)].map((fence) => [fence.start, fence]));
  let index = 0;
  let proseResumesAt = 0;
  for (const [number, line] of lines.entries()) {
    const fence = fences.get(number);
    if (fence) {
      const code = lines.slice(number + 1, number + 1 + fence.codeLines).join('\n');
      yield { kind: 'block', index, language: fence.language, code: `${code}\n` };
      proseResumesAt = fence.end;
    } else if (number >= proseResumesAt && line.includes('`')) {
      yield* inlineSnippetsIn(line, index);
    }
    index += line.length + 1;
  }
}

function* fencesIn(lines: readonly string[]): Generator<Fence> {
  let first = 0;
  let length = SLICE_LINES;
  while (first < lines.length) {
    const fences = parseFences(lines.slice(first, first + length), first);
    const mayBeCutOff = first + length < lines.length && fences.at(-1)?.end === first + length;
    const unfinished = mayBeCutOff ? fences.pop() : undefined;
    yield* fences;
    const next = unfinished?.start ?? first + length;
    length = next === first ? length * 2 : SLICE_LINES;
    first = next;
  }
}

function parseFences(lines: readonly string[], first: number): Fence[] {
  const { block } = parser();
  const tokens: Parameters<typeof block.parse>[3] = [];
  block.parse(`${lines.map((line) => line.trim()).join('\n')}\n`, parser(), {}, tokens);
  return tokens.flatMap(({ type, map, info, content }) => {
    if (type !== 'fence' || !map) return [];
    const [start, end] = map;
    return {
      start: first + start,
      end: first + end,
      codeLines: content.split('\n').length - 1,
      language: LABEL.exec(info)?.[1] ?? '',
    };
  });
}

function* inlineSnippetsIn(line: string, lineIndex: number): Generator<CodeSnippet> {
  for (const { index, groups } of line.matchAll(EXECUTED))
    yield { kind: 'executed', index: lineIndex + index, language: '', code: groups?.code ?? '' };

  let searchedTo = 0;
  for (let from = 0; from < line.length; from += SLICE_CHARACTERS) {
    const [parsed] = parser().parseInline(line.slice(from, from + SLICE_CHARACTERS), {});
    for (const { type, content: code, markup } of parsed?.children ?? []) {
      if (type !== 'code_inline') continue;
      // Inline tokens carry no position.
      const start = line.indexOf(markup, searchedTo);
      searchedTo = line.indexOf(markup, start + markup.length + code.length) + markup.length;
      const isExecuted = line[start - 1] === '!' && markup.length === 1;
      if (code.length >= SHORTEST_INLINE && !isExecuted)
        yield { kind: 'inline', index: lineIndex + start, language: '', code };
    }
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
