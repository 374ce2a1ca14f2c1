import { withoutBom } from '../../../formats/bom.ts';
import { attempt } from '../../../model/errors.ts';
import { findSecrets } from '../find.ts';
import { isPersonalKind } from '../kinds.ts';
import type { Detector, Span } from '../span.ts';
import { isDevelopmentValue } from './development-values.ts';
import { formsOf, MIN_KNOWN_LENGTH } from './encodings.ts';
import type { Needle } from './needles.ts';
import { Needles } from './needles.ts';
import { secretsOnLine } from './secret-lines.ts';

/** The lines of a key, in a value that holds them all. */
const ESCAPED_LINE_END = /(?:\\r)?\\n/;
const ARMOUR = /^-----[A-Z ]+-----$/;

/** Secrets that are known to be there, found wherever they turn up. They are held in memory only. */
export class KnownValues {
  /** Each text that counts as a secret, with the kind of its mask. */
  readonly secrets = new Map<string, string>();
  private readonly anywhere: Needle[] = [];
  /** Values together with their names, which finds even short ones where the file itself is shown. */
  private readonly inPlace: Needle[] = [];
  private needles: { anywhere?: Needles; all?: Needles } = {};

  add(value: string, kind = 'secret'): void {
    this.secrets.set(value, kind);
    this.anywhere.push(...formsOf(value, kind));
    this.needles = {};
  }

  addFile(text: string): void {
    const found = findSecrets(text).filter(({ kind }) => !isPersonalKind(kind));
    const kinds = new Map(found.map(({ start, end, kind }) => [text.slice(start, end), kind]));
    for (const line of withoutBom(text).split(/[\r\n]+/)) {
      for (const { start, end, contextStart, isSecretAnywhere } of secretsOnLine(line)) {
        const value = line.slice(start, end);
        const kind = kinds.get(value) ?? 'secret';
        this.secrets.set(value, kind);
        this.inPlace.push({
          text: line.slice(contextStart, end),
          kind,
          secretAt: start - contextStart,
          isWord: end - start < MIN_KNOWN_LENGTH,
        });
        if (isSecretAnywhere) for (const piece of piecesOf(value)) kinds.set(piece, kinds.get(piece) ?? kind);
      }
    }
    for (const [value, kind] of kinds)
      if (value.length >= MIN_KNOWN_LENGTH && !isDevelopmentValue(value)) this.add(value, kind);
    this.needles = {};
  }

  readonly detector: Detector = (text, spans) => {
    if (this.anywhere.length + this.inPlace.length === 0) return;
    this.needles.all ??= new Needles([...this.inPlace, ...this.anywhere]);
    this.needles.all.find(text, spans);
  };

  /** Finds only what is a secret wherever it stands. */
  valuesIn(text: string): Span[] {
    const spans: Span[] = [];
    this.needles.anywhere ??= new Needles(this.anywhere);
    if (this.anywhere.length > 0) this.needles.anywhere.find(text, spans);
    return spans;
  }
}

/** A value as the file spells it, and as a program gets it. */
function piecesOf(value: string): string[] {
  const lines = value.split(ESCAPED_LINE_END).filter((line) => !ARMOUR.test(line));
  const decoded = (line: string): string[] => [
    line,
    line.replace(/\\(["'\\$/])/g, '$1'),
    attempt(() => decodeURIComponent(line)) ?? line,
  ];
  return lines.flatMap(decoded);
}
