/** Defers building a value until first use, so that a hook pays only for the tables it reads. */
export function lazy<T>(build: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= build();
    return value;
  };
}
