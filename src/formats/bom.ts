const BOM = '\uFEFF';

/** The byte order mark that a text starts with, or nothing. */
export function bomOf(text: string): string {
  return text.startsWith(BOM) ? BOM : '';
}

export function withoutBom(text: string): string {
  return text.slice(bomOf(text).length);
}
