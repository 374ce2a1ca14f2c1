/** A command of a sed script that reaches outside the text that it edits. */
export type SedReach =
  | { readonly does: 'read' | 'write'; readonly file: string }
  | { readonly does: 'run'; readonly command: string }
  /** Runs the line, or what a substitution makes of it. */
  | { readonly does: 'run-line'; readonly replacement?: string };

const BETWEEN_COMMANDS = /[\s;{}]*/y;
const LINE_ADDRESS = /[\d$+~ \t]*/y;
const REGEX_MODIFIERS = /[IM \t]*/y;
const NEGATION = /[! \t]*/y;
const REST_OF_LINE = /[^\n]*/y;
const LABEL = /[^\n;}]*/y;
const NUMBER = /[\d \t]*/y;
const SUBSTITUTION_FLAGS = /[gpiImMe\d \t]*/y;

/** Reads a script of GNU's sed or BSD's. */
class SedScript {
  readonly reaches: SedReach[] = [];
  /** False if some of it is not sed as we know it. */
  isUnderstood = true;
  private at = 0;

  constructor(private readonly text: string) {
    for (this.take(BETWEEN_COMMANDS); this.at < text.length; this.take(BETWEEN_COMMANDS)) {
      this.address();
      if (this.takes(',')) this.address();
      this.take(NEGATION);
      this.command(this.next());
    }
  }

  private next(): string {
    return this.text.charAt(this.at++);
  }

  private takes(character: string): boolean {
    const isNext = this.text[this.at] === character;
    if (isNext) this.at++;
    return isNext;
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0] ?? '';
    this.at += found.length;
    return found;
  }

  private address(): void {
    this.take(LINE_ADDRESS);
    if (this.takes('/')) this.delimited('/', { isRegex: true });
    else if (this.takes('\\')) this.delimited(this.next(), { isRegex: true });
    else return;
    this.take(REGEX_MODIFIERS);
  }

  private command(letter: string): void {
    if (letter === 's') this.substitution(this.next());
    else if (letter === 'y') this.transliteration(this.next());
    else if (letter === 'e') this.execution(this.take(REST_OF_LINE).trim());
    else if ('{}=dDgGhHnNpPxzF'.includes(letter)) return;
    else if ('rR'.includes(letter)) this.file('read');
    else if ('wW'.includes(letter)) this.file('write');
    else if ('aic'.includes(letter)) this.insertedText();
    else if (':btTv'.includes(letter)) this.take(LABEL);
    else if ('lLqQ'.includes(letter)) this.take(NUMBER);
    else if (letter === '#') this.take(REST_OF_LINE);
    else this.isUnderstood = false;
  }

  private file(does: 'read' | 'write'): void {
    this.reaches.push({ does, file: this.take(REST_OF_LINE).trim() });
  }

  private execution(command: string): void {
    this.reaches.push(command === '' ? { does: 'run-line' } : { does: 'run', command });
  }

  private insertedText(): void {
    while (this.at < this.text.length && !this.takes('\n')) this.at += this.text[this.at] === '\\' ? 2 : 1;
  }

  private transliteration(delimiter: string): void {
    this.delimited(delimiter);
    this.delimited(delimiter);
  }

  private substitution(delimiter: string): void {
    this.delimited(delimiter, { isRegex: true });
    const replacement = this.delimited(delimiter).replaceAll(`\\${delimiter}`, delimiter);
    if (this.take(SUBSTITUTION_FLAGS).includes('e')) this.reaches.push({ does: 'run-line', replacement });
    if (this.takes('w')) this.file('write');
  }

  /** The text up to a delimiter, which in a regular expression has no meaning between brackets. */
  private delimited(delimiter: string, { isRegex = false } = {}): string {
    const start = this.at;
    while (this.at < this.text.length) {
      const character = this.next();
      if (character === delimiter) return this.text.slice(start, this.at - 1);
      if (character === '\\') this.at++;
      else if (character === '[' && isRegex) this.brackets();
    }
    this.isUnderstood = false;
    return '';
  }

  private brackets(): void {
    this.takes('^');
    this.takes(']');
    while (this.at < this.text.length && !this.takes(']')) {
      const opensClass = this.next() === '[' && ':.='.includes(this.text[this.at] ?? ' ');
      if (!opensClass) continue;
      const end = this.text.indexOf(`${this.next()}]`, this.at);
      this.at = end < 0 ? this.text.length : end + 2;
    }
  }
}

export function parseSed(script: string): Pick<SedScript, 'reaches' | 'isUnderstood'> {
  return new SedScript(script);
}
