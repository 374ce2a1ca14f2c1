import { oneOf } from '../../../word-lists.ts';
import { Lexer } from './lexer.ts';

const isKeyword = oneOf('print printf return case else');
const COMMENT = /#.*/y;
/** A slash inside square brackets does not end a pattern. One that is left open ends with its line. */
const PATTERN = /\/(?:\\.|\[\^?\]?(?:\\.|[^\]\n\\]){0,80}\]|[^/\n])*(\/?)/y;

export class AwkLexer extends Lexer {
  protected readOwnSyntax(): boolean {
    if (this.take(COMMENT)) return true;
    if (this.char === '"') return this.addQuoted({ style: 'escaping' });
    // After an action's closing brace, the next rule starts.
    const startsPattern = this.char === '/' && (this.expectsOperand(isKeyword) || this.tokens.at(-1)?.text === '}');
    if (!startsPattern) return false;
    if (!this.take(PATTERN)?.[1]) this.problem ??= 'a pattern is not closed';
    return this.addInert();
  }
}
