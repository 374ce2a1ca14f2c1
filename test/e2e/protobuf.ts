function varint(value) {
  return value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)];
}

/** Encodes `{ field number: number, string or message }`. */
export function encode(message) {
  const parts = Object.entries(message).map(([field, value]) => {
    if (typeof value === 'number') return Buffer.from([...varint(field * 8), ...varint(value)]);
    const bytes = typeof value === 'string' ? Buffer.from(value) : encode(value);
    return Buffer.concat([Buffer.from([...varint(field * 8 + 2), ...varint(bytes.length)]), bytes]);
  });
  return Buffer.concat(parts);
}

/** The fields of a message that hold bytes, by number. */
export function decode(bytes) {
  const fields = {};
  let at = 0;
  const next = () => (bytes[at] < 128 ? bytes[at++] : (bytes[at++] & 127) + 128 * next());
  while (at < bytes.length) {
    const [tag, value] = [next(), next()];
    if (tag % 8 !== 2) continue;
    fields[tag >> 3] = bytes.subarray(at, at + value);
    at += value;
  }
  return fields;
}
