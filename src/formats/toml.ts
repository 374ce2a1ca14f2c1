import { parse, TomlError } from 'smol-toml';
import { UserError } from '../model/errors.ts';
import { withoutBom } from './bom.ts';

export function parseToml(text: string, file: string): Record<string, unknown> {
  try {
    return parse(withoutBom(text));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new UserError(`${file}, line ${error.line}: ${cause}`);
  }
}
