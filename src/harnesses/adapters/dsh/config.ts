import * as z from 'zod/mini';
import { switchedOff } from '../../../engine/rules/switches.ts';
import { UserError } from '../../../model/errors.ts';
import type { StatedSettings } from '../../../model/settings.ts';
import { nearest } from '../../../model/spelling.ts';

const flag = z.optional(z.boolean());
const schema = z.object({
  enableCommandGuard: flag,
  enableSanitizer: flag,
  enableReplyGuard: flag,
  enableSelfProtection: flag,
  enableFileWriteGuard: flag,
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
  const keys = Object.keys(schema.shape);
  const unknown = Object.keys(Object(written)).find((key) => !keys.includes(key));
  if (unknown !== undefined)
    throw new UserError(`hol-guard's config has no key "${unknown}". Did you mean "${nearest(unknown, keys)}"?`);
  const { data, error } = schema.safeParse(written ?? {});
  if (data) return data;
  const key = String(error.issues[0]?.path[0]);
  throw new UserError(`In hol-guard's config, ${key} must be ${EXPECTED[key] ?? 'true or false'}.`);
}

export function switchesOf(config: PluginConfig): Record<string, boolean> {
  const names = Object.keys(schema.shape).filter((key) => key.startsWith('enable')) as (keyof PluginConfig)[];
  return Object.fromEntries(names.map((name) => [name, config[name] !== false]));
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
