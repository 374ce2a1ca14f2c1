/** Where one use of a program takes secrets. Lists are space-separated, and options have their dashes. */
export interface SecretUse {
  /** The verbs that it applies to, as in `login|registry login`. An option among them must be given. */
  readonly when?: string;
  /** Options whose value is a secret: `-p x`, `-px`, `-p=x` or `/p:x`. */
  readonly options?: string;
  /** Options that prompt unless the secret is attached: `-px`. */
  readonly attached?: string;
  /** Options whose value is a name, `separator` and a secret. */
  readonly logins?: string;
  /** `:` by default. */
  readonly separator?: string;
  /** Words that a secret follows, in any letter case. One that ends in a dot stands for all that begin with it. */
  readonly keywords?: string;
  /** Which operand after the verb is a secret, from 0, or from the end if negative. */
  readonly operand?: number;
  /** All operands after the verb, from this one on. */
  readonly operandsFrom?: number;
  /** Other options that take a value, so that operands are counted right. */
  readonly valued?: string;
  /** Set where the value of every `name=value` is a secret. */
  readonly settings?: boolean;
  /** Tried on each word. Its group is the secret. */
  readonly word?: RegExp;
  /** Standard input is all secret, or only its first line, or it has lines of `name:secret` or `name=secret`. */
  readonly stdin?: 'all' | 'first-line' | 'logins' | 'settings';
  /** Tried on each line of standard input, as `word` is. */
  readonly inputLine?: RegExp;
  /** Set where the first operand begins another program's command line. */
  readonly wraps?: boolean;
  /** Set where the row is a guess, so that only a value that looks like a password counts. */
  readonly onlyRandom?: boolean;
  /** Letters that may come before a secret's option in a cluster: `-su`. */
  readonly flags?: string;
  /** Set where `-name` is one option, so that nothing is ever attached to a letter. */
  readonly noClusters?: boolean;
  /** Options that only sound secret. */
  readonly harmless?: string;
}

/** Each key is one or more program names. Options such as `--password` need no entry, since their name tells. */
export type SecretTable = Readonly<Record<string, SecretUse | readonly SecretUse[]>>;
