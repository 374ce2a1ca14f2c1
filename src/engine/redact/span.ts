/** A stretch of a text, from `start` up to but not including `end`. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A stretch of text that holds a secret. */
export interface Span extends Range {
  readonly kind: string;
}

/**
 * Adds the spans that it finds in `text`, in any order. It takes time in proportion to the text. `bytes` is
 * `lowBytesOf(text)`, where the caller has that already.
 */
export type Detector = (text: string, spans: Span[], bytes?: Buffer) => void;
