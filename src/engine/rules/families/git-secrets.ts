import type { Additions } from '../../additions/addition.ts';
import { additionsShown } from '../../additions/from-call.ts';
import { changesBefore } from '../../additions/next-commit.ts';
import { type AddedSecret, newSecretsIn } from '../../additions/secrets.ts';
import type { EffectOf, History } from '../../interpreter/effect.ts';
import { displayPath, type Machine } from '../../paths/machine.ts';
import { isKnown } from '../../paths/resolve.ts';
import { secretKindOf } from '../../paths/secret-files.ts';
import type { ReviewContext } from '../context.ts';
import { type Match, type Rule, rule } from '../rule.ts';

const FILES_NAMED = 3;

function matchAddition(effect: EffectOf<'commit' | 'push'>, context: ReviewContext): Match | undefined {
  const { machine, host } = context;
  const changes = changesBefore(effect.earlier);
  if (!changes || effect.cause.site !== 'local') return undefined;
  const seen = isKnown(effect.folder) ? host?.additionsOf(effect, changes) : undefined;
  const secrets = newSecretsIn(seen ?? withoutLook(effect, changes, machine), context);
  const [first] = secrets;
  if (!first) return undefined;
  const named = secrets.slice(0, FILES_NAMED).map((secret) => describe(secret, machine));
  return {
    subject: [...named, ...(secrets.length > FILES_NAMED ? ['and more'] : [])].join('; '),
    // A custom rule for one path must not let the others through.
    target: secrets.length === 1 ? { path: first.file.path, glob: false } : undefined,
  };
}

/** A secret file that `add -A` would come upon is taken to be ignored, as most are. */
function withoutLook(effect: EffectOf<'commit' | 'push'>, changes: readonly History[], machine: Machine): Additions {
  return {
    files: effect.kind === 'commit' ? additionsShown(effect, changes, machine) : [],
    entersAsItIs: ({ path, addedBy }) => !(addedBy && secretKindOf({ path, glob: false }, machine)),
    heldAmong: () => new Set(),
  };
}

function describe({ file, line, what }: AddedSecret, machine: Machine): string {
  const place = displayPath(file.path, machine) + (line ? `:${line}` : '');
  return `${place}${file.commit ? ` in commit ${file.commit}` : ''}, ${what}`;
}

export const SECRET_COMMIT_RULE: Rule = rule({
  id: 'git.secret',
  severity: 'elevated',
  does: 'commits or pushes a secret',
  why: 'Git keeps it in the history, where everyone with a copy of the repository can read it.',
  safer: {
    advice:
      'Unstage a secret file and add it to .gitignore, and have code read a key from the environment. A commit that already holds one has to be amended or redone.',
    command: 'git rm --cached .env',
  },
  on: ['commit', 'push'],
  match: matchAddition,
  examples: [
    'git add -f .env && git commit -m config',
    'git add deploy/id_rsa && git commit -m key',
    'cp .env settings.txt && git add -A && git commit -m settings',
  ],
  nearMisses: [
    'git add -A && git commit -m work && git push',
    'git add .env.example && git commit -m template',
    'git add test/fixtures/server.key && git commit -m fixture',
    'cp .env.example .env && git add -A && git commit -m setup',
    'git rm --cached .env && git commit -m untrack',
  ],
});
