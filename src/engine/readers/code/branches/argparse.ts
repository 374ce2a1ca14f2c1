import type { Node, NodeOf } from '../syntax/tree.ts';
import { lastNameOf } from './walk.ts';

/** With any of these, a word or a field may not mean what its declaration says. */
const CHANGES_PARSING = /REMAINDER|PARSER|prefix_chars|argument_default|nargs\s*=\s*['"]\.\.\./;

interface Declaration {
  readonly names: readonly string[];
  readonly field: string;
  readonly settings: ReadonlyMap<string, string | undefined>;
}

export interface ParsedArguments {
  /** The switches and the command, where the command line settles them. */
  readonly fields: ReadonlyMap<string, string | boolean>;
  readonly showsHelp: boolean;
}

const textOf = (node: Node | undefined): string | undefined => (node?.kind === 'text' ? node.text : undefined);

function declarationOf({ args }: NodeOf<'call'>): Declaration | undefined {
  const names = args.filter(({ key }) => !key).map(({ value }) => textOf(value));
  const settings = new Map(
    args.flatMap(({ key, value }) => (key ? [[textOf(key) ?? '', textOf(value)] as const] : [])),
  );
  if (!names.every((name) => name !== undefined) || (settings.has('dest') && !settings.get('dest'))) return undefined;
  const written = names.find((name) => name.startsWith('--')) ?? names[0] ?? '';
  return { names, settings, field: settings.get('dest') ?? written.replace(/^-+/, '').replaceAll('-', '_') };
}

/** What Python's argparse is certain to make of a command line. */
export function parsedArguments(
  nodes: readonly Node[],
  code: string,
  args: readonly string[],
): ParsedArguments | undefined {
  const callsOf = (...names: string[]): NodeOf<'call'>[] =>
    nodes.filter((node) => node.kind === 'call').filter(({ callee }) => names.includes(lastNameOf(callee) ?? ''));
  if (callsOf('ArgumentParser').length !== 1 || args.includes('--') || CHANGES_PARSING.test(code)) return undefined;
  const declarations = callsOf('add_argument', 'add_subparsers').map(declarationOf);
  if (!declarations.every((each) => each !== undefined)) return undefined;

  const declared = new Set(declarations.flatMap(({ names }) => names));
  // Any other option may be an abbreviation, or several in one word.
  const areAllDeclared = args.every((arg) => !arg.startsWith('-') || declared.has(arg));
  const positionals = declarations.filter(({ names }) => !names[0]?.startsWith('-'));
  const fields = new Map<string, string | boolean>();
  for (const { names, field, settings } of declarations) {
    if (settings.get('action') !== 'store_true' || settings.has('default')) continue;
    const isGiven = names.some((name) => args.includes(name));
    if (isGiven || areAllDeclared) fields.set(field, isGiven);
  }
  const [command] = positionals;
  const [first = '-'] = args;
  const isPlain = !['nargs', 'type', 'action'].some((name) => command?.settings.has(name));
  const comesFirst = positionals.length === 1 || (command?.names.length === 0 && positionals.every(isOfSubparser));
  if (command && isPlain && comesFirst && !first.startsWith('-')) fields.set(command.field, first);

  const seen = new Set<string>();
  for (const { field } of declarations) if (seen.size === seen.add(field).size) fields.delete(field);
  for (const { key } of callsOf('set_defaults').flatMap((call) => call.args)) {
    if (key) fields.delete(textOf(key) ?? '');
    else fields.clear();
  }
  const asksForHelp = args.some((arg) => (arg === '-h' || arg === '--help') && !declared.has(arg));
  return { fields, showsHelp: asksForHelp && !code.includes('add_help') };
}

/** After the subcommands themselves, only those with names can follow; a second set of subcommands has none. */
function isOfSubparser({ names }: Declaration, index: number): boolean {
  return index === 0 || names.length > 0;
}
