import { UserError } from '../text/errors.ts';

const COMMON = ['guard-home', 'home', 'workspace'];

/**
 * Reads the options of the two commands whose start-up time counts, where loading a full parser would cost more than
 * their work. Names come back in camel case.
 */
export function plainOptions<Options>(
  given: readonly string[],
  valued: readonly string[],
  flags: readonly string[],
): Options {
  const args = [...given];
  const options: Record<string, string | boolean> = {};
  for (let arg = args.shift(); arg !== undefined; arg = args.shift()) {
    const equals = arg.indexOf('=');
    const name = arg.slice(2, equals < 0 ? undefined : equals);
    const takesValue = COMMON.includes(name) || valued.includes(name);
    if (!arg.startsWith('--') || !(takesValue || flags.includes(name)))
      throw new UserError(`unknown option '${arg}'`, 2);
    const attached = equals < 0 ? undefined : arg.slice(equals + 1);
    const value = takesValue ? (attached ?? args.shift()) : true;
    if (value === undefined) throw new UserError(`option '${arg}' needs a value`, 2);
    const [first, second = ''] = name.split('-');
    options[first + second.charAt(0).toUpperCase() + second.slice(1)] = value;
  }
  return options as Options;
}
