import { entriesOf, isJsonObject } from '../../model/json.ts';
import { oneOf } from '../word-lists.ts';
import { secretsInWord, secretsOfVariable } from './by-name.ts';
import type { CallSecret } from './secret.ts';

const MAX_DEPTH = 20;
const MAX_VALUES = 5000;
const LONGEST_TEXT = 16 * 1024;

const isLabelKey = oneOf('name key field label element selector header variable parameterkey');
const isValueKey = oneOf('value values text parametervalue');
const isCommandKey = oneOf('command cmd commandline commandwindows commands bash powershell exec script run');
const isArgumentsKey = oneOf('args argv arguments');

/** Reads a command line for its secrets. `args` are further words of it. */
export type CommandReader = (command: string, args: readonly string[]) => CallSecret[];

/** The secrets in a tool's arguments or a config: under a telling key, beside a telling name, or inside a command. */
export function secretsInData(data: unknown, readCommand: CommandReader): CallSecret[] {
  const found: CallSecret[][] = [];
  let visited = 0;
  const visit = (value: unknown, key: string, depth: number): void => {
    if (depth > MAX_DEPTH || ++visited > MAX_VALUES) return;
    if (typeof value === 'string' || typeof value === 'number') {
      const text = String(value);
      if (text.length <= LONGEST_TEXT) found.push(secretsOfVariable(key, text));
    } else if (Array.isArray(value)) {
      const [name, second] = value;
      if (value.length === 2 && typeof name === 'string') visit(second, name, depth + 1);
      for (const item of value) visit(item, key, depth + 1);
    } else if (isJsonObject(value)) {
      const members = Object.entries(value);
      found.push(secretsOfCommands(members, readCommand));
      const labels = textsUnder(members, isLabelKey);
      // Every value of a Kubernetes secret is one.
      for (const [, text] of entriesOf(value.stringData)) visit(text, 'secret', depth + 1);
      for (const [name, member] of members) {
        const names = isValueKey(folded(name)) ? [name, ...labels.map(withoutFieldWords)] : [name];
        for (const each of names) visit(member, each, depth + 1);
      }
      found.push(labels.flatMap((label) => secretsInWord({ value: label, lead: '' })));
    }
  };
  visit(data, '', 0);
  return found.flat();
}

type Members = readonly (readonly [string, unknown])[];

function secretsOfCommands(members: Members, readCommand: CommandReader): CallSecret[] {
  const args = textsUnder(members, isArgumentsKey);
  const commands = members.filter(([name]) => isCommandKey(folded(name)));
  if (commands.length === 0) return args.length > 0 ? readCommand('program', args) : [];
  return commands.flatMap(([name, written]) => {
    const [command = '', ...rest] = textsOf(written);
    if (folded(name) === 'commands') return textsOf(written).flatMap((line) => readCommand(line, []));
    return readCommand(command, [...rest, ...args]);
  });
}

function textsUnder(members: Members, isWanted: (key: string) => boolean): string[] {
  return members.flatMap(([name, value]) => (isWanted(folded(name)) ? textsOf(value) : []));
}

function textsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

function folded(key: string): string {
  return key.toLowerCase().replace(/[_-]/g, '');
}

/** A browser tool describes where it types: `Password input field`. */
function withoutFieldWords(label: string): string {
  return label.replace(/[ _-](?:input|field|textbox|box)\b/gi, '');
}
