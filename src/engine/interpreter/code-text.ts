/** A string literal that Python and JavaScript both read as the text. Unknown parts stay as they are. */
export function stringLiteral(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"`;
}
