import { stringLiteral } from '../../../interpreter/code-text.ts';

const SHELL_CELL = /^\s*%%(?:bash|sh|script (?:ba)?sh)\b.*\n/;
/** `!command`, `name = !command`, and the magics that run a command. */
const SHELL_LINE = /^([ \t]*(?:\w+ *= *)?)(?:!!?|%(?:sx|system) |%(?=(?:rm|mv|cp|cat|pip) ))(.*)$/gm;
const OTHER_MAGIC = /^([ \t]*)%%?[a-z]\w*(?: |$)/gm;

/** Rewrites what IPython and notebooks add to Python as plain Python. */
export function withoutMagics(code: string): string {
  const run = (command: string): string => `__import__('os').system(${stringLiteral(command)})`;
  const cell = SHELL_CELL.exec(code);
  if (cell) return run(code.slice(cell[0].length));
  return code
    .replace(SHELL_LINE, (_line, start: string, command: string) => start + run(command))
    .replace(OTHER_MAGIC, '$1');
}
