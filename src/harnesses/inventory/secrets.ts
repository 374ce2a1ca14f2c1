import { extname } from 'node:path';
import { secretsOfData } from '../../engine/call-secrets/index.ts';
import type { CallSecret } from '../../engine/call-secrets/secret.ts';
import { parseLenientJson } from '../../formats/json-config.ts';
import { parseJson5 } from '../../formats/json5-config.ts';
import { parseToml } from '../../formats/toml.ts';
import { parseYamlSettings } from '../../formats/yaml-config.ts';
import { attempt } from '../../model/errors.ts';

/** The secrets in a config file: in its settings, and in the hooks and servers that it starts. */
export function secretsOfConfig(path: string, text: string): CallSecret[] {
  return secretsOfData(attempt(() => parsed(path, text)));
}

function parsed(path: string, text: string): unknown {
  switch (extname(path)) {
    case '.json':
    case '.jsonc':
    case '.json5':
      return attempt(() => parseLenientJson(text, path)) ?? parseJson5(text, path);
    case '.toml':
      return parseToml(text, path);
    case '.yaml':
    case '.yml':
      return parseYamlSettings(text, path);
    default:
      return undefined;
  }
}
