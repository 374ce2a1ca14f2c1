import { readFileSync } from 'node:fs';

const CASE = /^(?<action>allow|warn|ask|deny) +(?<rule>\S+) +(?<command>.+)$/;
const CONTINUATION = /^ +> (?<text>.*)$/;

interface Case {
  readonly action: string;
  /** The rule that decides; undefined where none may fire. */
  readonly rule: string | undefined;
  command: string;
}

/**
 * Reads a file in `test/cases`. It has three columns: the action, the rule that decides (`-` for none), and the command.
 * As at a shell's prompt, a command continues on lines that start with `>`. Lines that start with `#` are headings.
 * Actions and rules are model-labelled. The commands are text to judge, and are never run.
 */
export function casesIn(file: string): Case[] {
  const cases: Case[] = [];
  for (const line of readFileSync(`test/cases/${file}`, 'utf8').split(/\r?\n/)) {
    if (line === '' || line.startsWith('#')) continue;
    const columns = CASE.exec(line)?.groups;
    const continuation = CONTINUATION.exec(line)?.groups;
    const previous = cases.at(-1);
    if (columns) {
      const { action = '', rule, command = '' } = columns;
      cases.push({ action, rule: rule === '-' ? undefined : rule, command });
    } else if (continuation && previous) {
      previous.command += `\n${continuation.text}`;
    } else {
      throw new Error(`${file} has a line that is not a case: ${line}`);
    }
  }
  return cases;
}
