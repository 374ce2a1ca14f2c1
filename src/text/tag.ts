/** A short name for a text, to tell it from others. It keeps no secret, but spares a hook the loading of `node:crypto`. */
export function tagOf(text: string): string {
  let [one, other] = [0x811c9dc5, 0x2545f491];
  for (let at = 0; at < text.length; at++) {
    one = Math.imul(one ^ text.charCodeAt(at), 0x01000193);
    other = Math.imul(other + text.charCodeAt(at), 0x9e3779b1) ^ (other >>> 15);
  }
  return `${(one >>> 0).toString(36)}${(other >>> 0).toString(36)}`;
}
