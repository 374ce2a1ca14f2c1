import type { SecretUse } from '../programs/secrets/declare.ts';
import { words as listed } from '../word-lists.ts';
import { settingValues } from './by-name.ts';
import { looksRandom } from './names.ts';
import type { CallSecret } from './secret.ts';
import { linesOf, partAfter, partMatching, partOf } from './secret.ts';

const SLASH_OPTION = /^\/[a-z?]+(?::|$)/i;
const CLUSTER = /^-[A-Za-z0-9]+$/;
const SETTING = /^[\w.][\w.:-]*=(.+)/s;

/** One program's arguments, read by the rows of its table. */
export class SecretArguments {
  /** Each word as the tables spell it. */
  private readonly spellings: readonly string[];

  constructor(
    private readonly words: readonly CallSecret[],
    private readonly ignoresCase: boolean,
  ) {
    this.spellings = words.map(({ value }) => (ignoresCase ? value.toLowerCase() : value));
  }

  /** Where the words after the row's verb start, or undefined if the row does not apply. */
  startFor({ when }: SecretUse): number | undefined {
    if (when === undefined) return 0;
    for (const phrase of when.split('|').map(listed)) {
      const verbs = phrase.filter((word) => !word.startsWith('-'));
      if (!phrase.every((word) => verbs.includes(word) || this.hasOption(word))) continue;
      const at = this.spellings.findIndex((_, start) =>
        verbs.every((verb, offset) => this.spellings[start + offset]?.toLowerCase() === verb),
      );
      if (at >= 0) return at + verbs.length;
    }
    return undefined;
  }

  secrets(use: SecretUse, start: number, stdin: () => string): CallSecret[] {
    const { word: pattern, inputLine, separator = ':' } = use;
    const keywords = listed(use.keywords ?? '');
    const isKeyword = (word: string): boolean =>
      keywords.some((keyword) => (keyword.endsWith('.') ? word.startsWith(keyword) : word === keyword));
    const afterVerb = this.words.slice(start);
    const found = [
      ...this.valuesOf(use.options, use),
      ...this.valuesOf(use.attached, use, { takesNext: false }),
      ...this.valuesOf(use.logins, use).flatMap((login) => secretOfLogin(login, separator)),
      ...this.words.filter(({ lead, value }) => isKeyword(lead.toLowerCase()) && !value.startsWith('-')),
      ...this.secretOperands(use, start),
      ...(use.settings ? afterVerb.flatMap((word) => partMatching(word, SETTING)) : []),
      ...(pattern ? afterVerb.flatMap((word) => partMatching(word, pattern)) : []),
      ...(use.stdin ? secretsOfInput(use.stdin, stdin()) : []),
      ...(inputLine ? linesOf(stdin()).flatMap((line) => partMatching(line, inputLine)) : []),
    ];
    return use.onlyRandom ? found.filter(({ value }) => looksRandom(value)) : found;
  }

  private hasOption(option: string): boolean {
    const isInCluster = (word: string): boolean =>
      option.length === 2 && CLUSTER.test(word) && word.includes(option.charAt(1));
    return this.spellings.some((word) => word === option || isInCluster(word));
  }

  private valuesOf(options: string | undefined, use: SecretUse, { takesNext = true } = {}): CallSecret[] {
    return listed(options ?? '').flatMap((option) =>
      this.words.flatMap((word, at) => {
        const end = endOfOption(this.spellings[at] ?? '', option, use, takesNext);
        if (end === undefined) return [];
        if (end < word.value.length) return partOf(word, end);
        const next = this.words[at + 1];
        return takesNext && next && !next.value.startsWith('--') && !/^-[a-z]$/i.test(next.value) ? next : [];
      }),
    );
  }

  private secretOperands({ operand, operandsFrom, valued = '', options = '' }: SecretUse, start: number): CallSecret[] {
    if (operand === undefined && operandsFrom === undefined) return [];
    const takingValues = listed(`${valued} ${options}`);
    const isOption = (word: string): boolean => word.startsWith('-') || (this.ignoresCase && SLASH_OPTION.test(word));
    const operands = this.words.filter(
      ({ value }, at) => at >= start && !isOption(value) && !takingValues.includes(this.spellings[at - 1] ?? ''),
    );
    if (operand === undefined) return operands.slice(operandsFrom);
    const secret = operands.at(operand);
    return secret ? [secret] : [];
  }
}

/** A wrapper's words, up to the program that it starts. */
export function ownWords(
  words: readonly CallSecret[],
  { options = '', valued = '' }: SecretUse,
): readonly CallSecret[] {
  const takingValues = listed(`${options} ${valued}`);
  const end = words.findIndex(({ value, lead }) => !value.startsWith('-') && !takingValues.includes(lead));
  return end < 0 ? words : words.slice(0, end);
}

/** Where an option's value starts in a word, if the word gives that option. */
function endOfOption(word: string, option: string, use: SecretUse, takesNext: boolean): number | undefined {
  const isLong = option.startsWith('--') || option.startsWith('/') || use.noClusters;
  if (word.startsWith(option)) {
    const next = word.charAt(option.length);
    if ((next === '=' && (isLong || takesNext)) || (next === ':' && isLong)) return option.length + 1;
    return next === '' || !isLong ? option.length : undefined;
  }
  if (isLong || !use.flags || !word.startsWith('-')) return undefined;
  let at = 1;
  while (at < word.length && use.flags.includes(word.charAt(at))) at++;
  return word.charAt(at) === option.charAt(1) ? at + 1 : undefined;
}

/** With an empty password, the name is the key: `-u KEY:`. */
function secretOfLogin(login: CallSecret, separator: string): CallSecret[] {
  return partAfter(login, separator).map((password) => (password.value === '' ? partOf(login, 0, -1) : password));
}

function secretsOfInput(form: NonNullable<SecretUse['stdin']>, text: string): CallSecret[] {
  switch (form) {
    case 'all':
      return linesOf(text);
    case 'first-line':
      return linesOf(text).slice(0, 1);
    case 'logins':
      return linesOf(text).flatMap((line) => partAfter(line, ':'));
    case 'settings':
      return settingValues(text);
  }
}
