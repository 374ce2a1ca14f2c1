/** Defers building a value until first use, so that a call pays only for the tables that it needs. */
export function lazy<T>(build: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= build();
    return value;
  };
}
