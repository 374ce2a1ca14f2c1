import { ALL_READERS, ISSUED_READERS } from './keyword-readers.ts';
import { foldedKeywordsOf } from './keyword-search.ts';

export const ALL_KEYWORDS: readonly string[] = foldedKeywordsOf(ALL_READERS);

export const ISSUED_KEYWORDS: readonly string[] = foldedKeywordsOf(ISSUED_READERS);
