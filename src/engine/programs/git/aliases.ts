import { type GitSetting, parseGitConfig } from '../../../formats/git-config.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { literal, type Value } from '../../interpreter/value.ts';
import { gitFoldersOf, resolvedFrom } from '../../paths/git-layout.ts';
import { childOf, isKnown, parentOf } from '../../paths/resolve.ts';
import { repositoriesOf } from './discards.ts';

/** Git's own limit. */
const MAX_INCLUDE_DEPTH = 10;
const INCLUDE = /^include(?:if\..*)?\.path$/s;

interface FoundSetting extends GitSetting {
  /** It comes through an `includeIf`, whose condition we do not work out. */
  readonly isConditional: boolean;
}

/** What else an alias may be, by the other readings of the command that set it. */
const otherReadings = new WeakMap<Value, Set<Value>>();

export function noteAlias({ analysis }: Invocation, name: string, value: Value): void {
  const first = analysis.files.keepsNotes ? analysis.git.aliases.get(name) : undefined;
  if (!first) analysis.git.aliases.set(name, value);
  else if (first !== value) otherReadings.set(first, (otherReadings.get(first) ?? new Set<Value>()).add(value));
}

/** Everything that a verb may be an alias for. `given` holds the settings made for this one command. */
export function aliasesOf(invocation: Invocation, verb: string, given: ReadonlyMap<string, Value>): Value[] {
  const name = `alias.${verb.toLowerCase()}`;
  const setByCall = given.get(name) ?? invocation.analysis.git.aliases.get(name);
  if (setByCall) return [setByCall, ...(otherReadings.get(setByCall) ?? [])];
  const found = configFiles(invocation)
    .flatMap((file) => settingsIn(invocation, file, 0))
    .filter((setting) => setting.name === name);
  const lastCertain = found.findLastIndex(({ isConditional }) => !isConditional);
  return found.slice(Math.max(lastCertain, 0)).map(({ value }) => literal(value));
}

/** In the order that git reads them. https://git-scm.com/docs/git-config#FILES */
function configFiles(invocation: Invocation): string[] {
  const disk = invocation.analysis.files.diskFor(invocation.context);
  if (!disk) return [];
  const ofUser = [
    '/etc/gitconfig',
    childOf(invocation.variable('XDG_CONFIG_HOME').text, 'git/config'),
    invocation.context.exported('GIT_CONFIG_GLOBAL')?.text ?? invocation.inHome('.gitconfig').text,
  ];
  const ofRepository = repositoriesOf(invocation).flatMap((top) => {
    const { own, common } = gitFoldersOf(top, disk);
    return [childOf(common, 'config'), childOf(own, 'config.worktree')];
  });
  const paths = [...ofUser, ...ofRepository].filter(isKnown);
  return paths.flatMap((path) => invocation.targets(literal(path))).map(({ path }) => path);
}

function settingsIn(invocation: Invocation, path: string, depth: number): FoundSetting[] {
  invocation.countStep();
  const text = invocation.analysis.files.textOnDisk({ path, glob: false }, invocation.context) ?? '';
  invocation.analysis.spend(text.length);
  return parseGitConfig(text).flatMap(({ name, value }) => {
    if (!INCLUDE.test(name) || depth >= MAX_INCLUDE_DEPTH) return [{ name, value, isConditional: false }];
    const included = value.startsWith('~/') ? invocation.inHome(value.slice(2)).text : value;
    const settings = settingsIn(invocation, resolvedFrom(parentOf(path), included), depth + 1);
    return name === 'include.path' ? settings : settings.map((setting) => ({ ...setting, isConditional: true }));
  });
}
