/** The members in which the harnesses put a tool's output. */
const OUTPUT_MEMBER = /"(tool_response|toolResult|tool_output|result|error|error_message)"\s*:$/;
const LONGEST_MEMBER_NAME = 32;
const MAX_OUTLINE_LENGTH = 1_000_000;

/** A payload that is too large to parse. If a tool's output made it so, the rest still tells which call has ended. */
export class OversizedPayload extends Error {
  /** The payload's JSON, with `{}` for the output. Undefined if it is too large even so. */
  readonly outline: string | undefined;

  constructor(message: string, pieces: Iterable<string>) {
    super(message);
    this.outline = outlineOf(pieces);
  }
}

function outlineOf(pieces: Iterable<string>): string | undefined {
  const position = new JsonPosition();
  const kept: string[] = [];
  let isInOutput = false;
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at++) {
      const character = piece.charAt(at);
      const isBetweenMembers = position.isAtTopLevel;
      position.advance(character);
      if (isBetweenMembers && (character === ',' || character === '}')) isInOutput = false;
      if (isInOutput) continue;
      if (kept.push(character) > MAX_OUTLINE_LENGTH) return undefined;
      isInOutput =
        isBetweenMembers && character === ':' && OUTPUT_MEMBER.test(kept.slice(-LONGEST_MEMBER_NAME).join(''));
      if (isInOutput) kept.push('{}');
    }
  }
  return kept.join('');
}

/** Follows JSON text one character at a time. */
class JsonPosition {
  private depth = 0;
  private isInString = false;
  private isEscaped = false;

  /** Directly inside the outermost object. */
  get isAtTopLevel(): boolean {
    return this.depth === 1 && !this.isInString;
  }

  advance(character: string): void {
    if (this.isEscaped) this.isEscaped = false;
    else if (character === '"') this.isInString = !this.isInString;
    else if (this.isInString) this.isEscaped = character === '\\';
    else if (character === '{' || character === '[') this.depth++;
    else if (character === '}' || character === ']') this.depth--;
  }
}
