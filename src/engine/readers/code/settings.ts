import { originOf, unknown, type Value, withoutOrigins } from '../../interpreter/value.ts';
import { isKnown } from '../../paths/resolve.ts';
import { oneOf } from '../../word-lists.ts';
import { type CodeValue, fromValue, partOf } from './code-value.ts';

/** Other fields, such as `data` or `auths`, may hold many settings. */
const VARIABLE_NAME = /^[A-Z][A-Z\d_]*$/;
/** In any spelling, a field that ends so is a single setting. */
const SINGLE_SETTING = /(?:^|_)(?:URL|URI|HOST|PORT|ENDPOINT|KEY|TOKEN|SECRET|PASSWORD)$/;
/** What is asked of a server or a process that was started with an option named `env`. */
const isAboutChild = oneOf('url baseUrl baseURL base_url origin host port address pid stdout stderr');

function holdsSettings({ value }: CodeValue): boolean {
  return originOf(value, 'config', 'environment') !== undefined;
}

/** One field of a parsed or copied environment, or of a file of settings, counts as the variable of that name. */
export function settingOf(owner: CodeValue, key: string, variable: (name: string) => Value): CodeValue | undefined {
  if (owner.wrappedIn?.includes('env') && isAboutChild(key))
    return fromValue(withoutOrigins(owner.value, 'environment'));
  const name = key.replace(/([a-z])([A-Z])/g, '$1_$2').toUpperCase();
  const isOneSetting = VARIABLE_NAME.test(key) || SINGLE_SETTING.test(name);
  if (!holdsSettings(owner) || !isOneSetting || owner.wrappedIn?.includes(key)) return undefined;
  const own = variable(name);
  const origins = [...own.origins, ...withoutOrigins(owner.value, 'config', 'environment', 'token').origins];
  return fromValue(originOf(owner.value, 'config') ? unknown(origins) : { ...own, origins });
}

/** The names under which a call's arguments hold settings, which its result may hold under the same names. */
export function wrappingNames(args: CodeValue): string[] | undefined {
  if (!holdsSettings(args)) return undefined;
  return [args, ...(args.items ?? [])].flatMap(({ fields = [] }) =>
    [...fields].flatMap(([name, field]) => (holdsSettings(field) ? name : [])),
  );
}

/** What a field that is picked by an unknown key may be. */
export function fieldValues({ fields = new Map() }: CodeValue): CodeValue[] {
  return [...fields].map(([name, field]) => (!isKnown(name) && holdsSettings(field) ? partOf(field) : field));
}
