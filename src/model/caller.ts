export type Environment = Readonly<Record<string, string | undefined>>;

/** The process that asks. Only entry points look at their own, so that one process can serve others. */
export interface Caller {
  readonly cwd: string;
  readonly env: Environment;
}
