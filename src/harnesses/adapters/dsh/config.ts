import * as z from 'zod/mini';
import { switchedOff } from '../../../engine/rules/switches.ts';
import { UserError } from '../../../model/errors.ts';
import type { JsonObject } from '../../../model/json.ts';
import type { StatedSettings } from '../../../model/settings.ts';
import { nearest } from '../../../model/spelling.ts';

const flag = z.optional(z.boolean());
const SWITCHES = {
  enableCommandGuard: flag,
  enableSanitizer: flag,
  enableReplyGuard: flag,
  enableSelfProtection: flag,
  enableFileWriteGuard: flag,
};
const schema = z.strictObject({
  ...SWITCHES,
  fileWriteMode: z.optional(z.enum(['ask', 'deny'])),
  fileWriteAllowlist: z.optional(z.array(z.string().check(z.minLength(1)))),
  logDir: z.optional(z.string().check(z.minLength(1))),
});
const EXPECTED: Readonly<Record<string, string>> = {
  fileWriteMode: 'ask or deny',
  fileWriteAllowlist: 'a list of paths',
  logDir: 'a folder',
};

export type PluginConfig = z.infer<typeof schema>;

/** A wrong key stops dsh from starting, with its name, since ignoring it could leave a protection off unnoticed. */
export function parseConfig(written: unknown): PluginConfig {
  const { data, error } = schema.safeParse(written ?? {});
  if (data) return data;
  const [unknown] = error.issues.flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : []));
  if (unknown !== undefined) {
    const meant = nearest(unknown, Object.keys(schema.shape));
    throw new UserError(`hol-guard's config has no key "${unknown}". Did you mean "${meant}"?`);
  }
  const [key] = error.issues[0]?.path.map(String) ?? [];
  if (key === undefined) throw new UserError("hol-guard's config must map keys to values.");
  throw new UserError(`In hol-guard's config, ${key} must be ${EXPECTED[key] ?? 'true or false'}.`);
}

/** Whether each protection is on, as all are unless the config says otherwise. */
export function switchesOf(config: PluginConfig): Record<string, boolean> {
  const stated: JsonObject = config;
  return Object.fromEntries(Object.keys(SWITCHES).map((name) => [name, stated[name] !== false]));
}

/** The settings that the plugin's keys stand for. They take the place of the user's own, for this profile. */
export function settingsOf(config: PluginConfig): StatedSettings {
  const rules = switchedOff({
    writes: config.enableFileWriteGuard === false,
    selfProtection: config.enableSelfProtection === false,
    commands: config.enableCommandGuard === false,
  });
  const settings = {
    rules,
    file_write_mode: config.fileWriteMode,
    file_write_allowlist: config.fileWriteAllowlist,
    log_dir: config.logDir,
    reply_guidance: config.enableReplyGuard === false ? '' : undefined,
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
