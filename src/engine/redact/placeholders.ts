const STAND_IN_WORDS =
  /example|placeholder|redacted|changeme|(?:change|replace)[-_]?(?:me|this)|your[-_ ]|[-_]here\b|dummy|x{4}|\*{3}|\.{3}|…/i;
const TEMPLATE = /^[<[{(].*[>\]})]$|\$[{(]|\{\{|^\$[A-Za-z_][\w:]*$|^%\w+%$|^%[sdv]$|^\$\d$|#\{/;

/** True for text that only stands where a secret would go: `<token>`, `${KEY}`, `your-key-here`, `xxxx`. */
export function isPlaceholder(value: string): boolean {
  // A long random key can hold any short word by chance.
  const hasStandInWord = value.length > 60 ? /example|placeholder|x{8}/i.test(value) : STAND_IN_WORDS.test(value);
  return hasStandInWord || TEMPLATE.test(value.slice(0, 200)) || /(.)\1{9}/.test(value.slice(0, 60));
}
