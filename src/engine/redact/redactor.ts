import { hmacOfText } from '../../model/digest.ts';
import { formatMask, MASK } from '../../model/mask.ts';
import { findSecrets } from './find.ts';
import type { Detector, Span } from './span.ts';

/** A tag names its value, and ends in a check that only the key's holder can make. */
const IDENTITY_DIGITS = 8;
const CHECK_DIGITS = 4;
/** A long-running process forgets its masks now and then, so that it does not keep secrets for ever. */
const MAX_CACHED_TAGS = 2000;

/** Longer than any secret together with the text that shows it to be one. */
export const CONTEXT_LENGTH = 20 * 1024;

/** A secret as it was found. */
export interface Found {
  readonly kind: string;
  readonly value: string;
}

export interface RedactorOptions {
  readonly knownValues?: Detector;
  /** Is shown all that a text holds, and returns a test for what is to stay unmasked. */
  spares?(found: readonly Found[]): (each: Found) => boolean;
  onMask?(found: Found, mask: string): void;
}

/** Replaces secrets with `[REDACTED:<kind>:<tag>]`. Equal values get equal tags, and no tag gives its value away. */
export class Redactor {
  /** How many masks of each kind this redactor has made. */
  readonly hits = new Map<string, number>();
  private readonly tags = new Map<string, string>();

  /** The key is asked for only once there is something to mask. */
  constructor(
    private readonly key: () => Uint8Array,
    private readonly options: RedactorOptions = {},
  ) {}

  /** A redactor with the same key and its own count of hits, which finds and spares what both options say. */
  extended(more: RedactorOptions): Redactor {
    const both = [this.options, more];
    return new Redactor(this.key, {
      onMask: more.onMask,
      knownValues: (text, spans) => {
        for (const { knownValues } of both) knownValues?.(text, spans);
      },
      spares: (found) => {
        const tests = both.flatMap(({ spares }) => spares?.(found) ?? []);
        return (each) => tests.some((isSpared) => isSpared(each));
      },
    });
  }

  spans(text: string): Span[] {
    const { knownValues, spares } = this.options;
    const foundAt = ({ start, end, kind }: Span): Found => ({ kind, value: text.slice(start, end) });
    const wanted = (spans: readonly Span[]): readonly Span[] => {
      const isSpared = spares?.(spans.map(foundAt));
      return isSpared ? spans.filter((span) => !isSpared(foundAt(span))) : spans;
    };
    return findSecrets(text, { knownValues, wanted });
  }

  text(text: string): string {
    return this.masked(text, this.spans(text), 0, text.length);
  }

  /** A stretch of a text of any length, masked as it would be in the whole. */
  excerpt(text: string, from: number, to: number): string {
    const offset = Math.max(from - CONTEXT_LENGTH, 0);
    const around = text.slice(offset, to + CONTEXT_LENGTH);
    return this.masked(around, this.spans(around), from - offset, to - offset);
  }

  /** The text from `from` to `to` with the spans masked. A span that reaches beyond is cut at the edge. */
  masked(text: string, spans: readonly Span[], from: number, to: number): string {
    let masked = '';
    let copied = from;
    for (const span of spans) {
      const start = Math.max(span.start, from);
      const end = Math.min(span.end, to);
      if (start >= end) continue;
      this.hits.set(span.kind, (this.hits.get(span.kind) ?? 0) + 1);
      const value = text.slice(start, end);
      const mask = this.mask(span.kind, value);
      this.options.onMask?.({ kind: span.kind, value }, mask);
      masked += text.slice(copied, start) + mask;
      copied = end;
    }
    return masked + text.slice(copied, to);
  }

  mask(kind: string, value: string): string {
    if (this.tags.size > MAX_CACHED_TAGS) this.tags.clear();
    let tag = this.tags.get(value);
    if (tag === undefined) {
      const identity = this.digest(`value:${value}`).slice(0, IDENTITY_DIGITS);
      tag = identity + this.checkOf(identity);
      this.tags.set(value, tag);
    }
    return formatMask(kind, tag);
  }

  /** True for a mask that was made with this key. Text that only looks like one fails the check. */
  isOwnMask(mask: string): boolean {
    const tag = tagOf(mask);
    return this.checkOf(tag.slice(0, IDENTITY_DIGITS)) === tag.slice(IDENTITY_DIGITS);
  }

  private checkOf(identity: string): string {
    return this.digest(`check:${identity}`).slice(0, CHECK_DIGITS);
  }

  /** A keyed hash, which gives nothing away about the text. */
  digest(text: string): string {
    return hmacOfText(this.key(), text);
  }
}

/** The tag of a text that is one mask. */
export function tagOf(mask: string): string {
  return mask.replace(MASK, (_mask, tag: string) => tag);
}
