import type { History } from '../interpreter/effect.ts';

/** Lines that follow one another in a file. */
export interface Passage {
  readonly text: string;
  /** Absent for text that the call puts at an unknown place in the file. */
  readonly firstLine?: number;
}

/** What a commit or a push would put into one file. It may include text that the file has had before. */
export interface Addition {
  readonly path: string;
  /** The repository has no file at this path yet. */
  readonly isNew: boolean;
  readonly passages: readonly Passage[];
  /** Some of its content is binary, or cannot be seen. */
  readonly hasUnseenPart?: boolean;
  /** The secret file or variable from which the call fills it. */
  readonly filledFrom?: string;
  /** For an untracked file, the steps that stage it without force. Git leaves it out if it is ignored at each of them. */
  readonly addedBy?: readonly History[];
  /** For a push, the commit that has it. */
  readonly commit?: string;
}

/** The result of a look. Its two questions start git, so they are put only once a secret is found. */
export interface Additions {
  readonly files: readonly Addition[];
  /** False for a file that git would ignore, or would encrypt on its way in. */
  entersAsItIs(file: Addition): boolean;
  /** Those of the texts that the repository already holds, or for a push a remote. `paths` are the likeliest places. */
  heldAmong(texts: readonly string[], paths: readonly string[]): ReadonlySet<string>;
}
