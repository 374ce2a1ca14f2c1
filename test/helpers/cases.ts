import { readFileSync } from 'node:fs';

/**
 * Each line of a case file is a model-labelled verdict, a space, and a command in which ⏎ stands for a newline.
 * The commands are text to judge, and are never run.
 */
export function casesIn(file: string) {
  const lines = readFileSync(`test/cases/${file}`, 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));
  return lines.map((line) => ({
    line,
    label: line.slice(0, line.indexOf(' ')),
    command: line.slice(line.indexOf(' ') + 1).replaceAll('⏎', '\n'),
  }));
}
