import type { Range } from './span.ts';

/** A text made from pieces of another, which knows where each of its characters came from. */
export class View {
  text = '';
  /** For each piece, where it starts in the view, and where it starts and ends in the source. */
  private readonly offsets: number[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];

  constructor(private readonly source: string) {}

  copy(start: number, end: number): void {
    if (start < end) this.add(this.source.slice(start, end), start, end);
  }

  /** Adds what a stretch of the source stands for. */
  add(piece: string, start: number, end: number): void {
    this.offsets.push(this.text.length);
    this.starts.push(start);
    this.ends.push(end);
    this.text += piece;
  }

  /** Keeps what follows from being read together with what came before: no detector reads across this. */
  separate(at: number): void {
    this.add('\n\n~\n\n', at, at);
  }

  sourceOf({ start, end }: Range): Range {
    return { start: this.sourceOfCharacter(start).start, end: this.sourceOfCharacter(end - 1).end };
  }

  /** A character of a decoded piece comes from all of that piece. */
  private sourceOfCharacter(index: number): Range {
    const piece = this.pieceAt(index);
    const offset = this.offsets[piece] ?? 0;
    const start = this.starts[piece] ?? 0;
    const end = this.ends[piece] ?? 0;
    const length = (this.offsets[piece + 1] ?? this.text.length) - offset;
    if (length !== end - start) return { start, end };
    return { start: start + index - offset, end: start + index - offset + 1 };
  }

  private pieceAt(index: number): number {
    let low = 0;
    let high = this.offsets.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.offsets[middle] ?? 0) <= index) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
