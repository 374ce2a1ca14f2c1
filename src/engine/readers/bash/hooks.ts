import { hasKnownText, literal, type Value } from '../../interpreter/value.ts';
import { expansionOf } from '../../programs/command-variables.ts';
import type { Shell } from './shell.ts';

/** Functions that Bash or zsh calls of its own accord. */
const HOOK_FUNCTIONS = [
  'command_not_found_handle',
  'command_not_found_handler',
  'precmd',
  'preexec',
  'chpwd',
  'zshexit',
  'TRAPEXIT',
];
/** Variables that are expanded, substitutions and all, each time that they are shown. */
const PROMPTS = ['PS0', 'PS1', 'PS2', 'PS4'];

/** The commands that a shell has been set up to run unasked. The harness's shell lives on, so they are taken to run. */
export function hooksOf({ scope }: Shell): Value[] {
  const valuesOf = (name: string): Value[] => scope.get(name)?.alternatives.flat().filter(hasKnownText) ?? [];
  return [
    ...HOOK_FUNCTIONS.filter((name) => scope.functions.get(name)).map(literal),
    ...valuesOf('PROMPT_COMMAND'),
    ...PROMPTS.flatMap(valuesOf).flatMap(expansionOf),
  ];
}
