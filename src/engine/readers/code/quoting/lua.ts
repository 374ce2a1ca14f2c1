import { Lexer } from './lexer.ts';

const LONG_BRACKET = /(--)?\[(=*)\[/y;
const COMMENT = /--.*|#!.*/y;

export class LuaLexer extends Lexer {
  protected readOwnSyntax(): boolean {
    const [bracket, dashes, level] = this.take(LONG_BRACKET) ?? [];
    if (bracket) {
      const text = this.readUntil(`]${level}]`);
      return dashes !== undefined || this.add({ kind: 'string', text: '', pieces: [{ text }] });
    }
    if (this.take(COMMENT)) return true;
    return (this.char === '"' || this.char === "'") && this.addQuoted({ style: 'escaping' });
  }
}
