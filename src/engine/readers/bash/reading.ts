import { COSTS } from '../../interpreter/limits.ts';
import { Options } from '../../interpreter/options.ts';
import { concat, literal, split, unknown, type Value, withText } from '../../interpreter/value.ts';
import { isKnown } from '../../paths/resolve.ts';
import { namesOnly } from '../../programs/filtered-text.ts';
import { fieldSeparators } from './fields.ts';
import type { Outcome } from './outcome.ts';
import { DESCRIPTOR, type Shell } from './shell.ts';

/** The records that `read` or `mapfile` would take, from the descriptor of `-u` and up to the delimiter of `-d`. */
function recordsOf(shell: Shell, options: Options): Value[] {
  const input = shell.stream(Number(options.value('-u')?.text ?? DESCRIPTOR.stdin)).read();
  const delimiter = options.value('-d')?.text.charAt(0) ?? '\n';
  if (input.text === '') return [unknown()];
  // With an empty delimiter a text is one record, while `find -print0` and the like are kept as lines.
  const isOneRecord = delimiter === '' && !input.glob && isKnown(input.text);
  return isOneRecord ? [withText(input, input.text.trimEnd())] : split(input, delimiter || '\n');
}

export function read(shell: Shell, args: readonly Value[]): Outcome {
  const options = new Options(args, { valued: '-a -d -i -n -N -p -t -u' });
  const lines = recordsOf(shell, options);
  const characters = shell.parameter('IFS')[0]?.[0]?.text;
  const separators = fieldSeparators(characters);
  const fields = lines.map((line) => split(line, separators));
  const array = options.value('-a');
  if (array) shell.assignAll(array.text, fields);

  const names = options.operands.length > 0 ? options.operands : [literal('REPLY')];
  for (const [index, name] of names.entries()) {
    shell.expandSubscript(name);
    shell.spend(lines.length * COSTS.expansion);
    const partOf = (line: Value, at: number): Value => {
      if (names.length === 1) return line;
      if (index === 0 && characters === '=' && !isKnown(line.text)) return namesOnly(line);
      // The last name takes the rest of the line.
      const taken = fields[at]?.slice(index, index === names.length - 1 ? undefined : index + 1) ?? [];
      return taken.length > 0 ? concat(taken, ' ') : unknown(line.origins);
    };
    shell.assignAll(
      name.text,
      lines.map((line, at) => [partOf(line, at)]),
    );
  }
  return shell.stay();
}

/** `mapfile` and `readarray`. */
export function readLines(
  shell: Shell,
  args: readonly Value[],
  runText: (shell: Shell, text: Value) => Outcome,
): Outcome {
  const options = new Options(args, { valued: '-d -n -O -s -u -C -c' });
  const lines = recordsOf(shell, options);
  shell.assignAll(options.operands[0]?.text ?? 'MAPFILE', [lines]);
  const callback = options.value('-C');
  return callback ? runText(shell, callback) : shell.stay();
}
