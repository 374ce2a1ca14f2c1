import type { Language } from '../../../model/tool-call.ts';
import { AwkLexer } from './quoting/awk.ts';
import type { Lexed } from './quoting/lexer.ts';
import { LuaLexer } from './quoting/lua.ts';
import { PerlLexer } from './quoting/perl.ts';
import { PhpLexer } from './quoting/php.ts';
import { RubyLexer } from './quoting/ruby.ts';

/** The languages that are read as tokens, for want of a parser. */
export type TokenLanguage = Exclude<Language, 'python' | 'javascript'>;

const LEXERS = { awk: AwkLexer, lua: LuaLexer, perl: PerlLexer, php: PhpLexer, ruby: RubyLexer };

/** Splits code into tokens, dropping comments, and says whether it was understood. */
export function tokenize(code: string, language: TokenLanguage): Lexed {
  return new LEXERS[language](code).run();
}
