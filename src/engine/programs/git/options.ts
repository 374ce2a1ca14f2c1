import { lazy } from '../../../model/lazy.ts';
import type { Program } from '../../interpreter/invocation.ts';
import type { Operation } from '../../interpreter/operation.ts';
import { words } from '../../word-lists.ts';
import { type Handler, type ProgramSpec, program, verbs } from '../declare.ts';

/** Every long option of git's has a `--no-` form, and any unambiguous start of either will do. */
function withGitConventions(spec: ProgramSpec): ProgramSpec {
  const names = words(`${spec.flags ?? ''} ${spec.valued ?? ''}`);
  const negations = names.filter((name) => name.startsWith('--')).map((name) => name.replace('--', '--no-'));
  const help = names.includes('-h') ? '' : '-h';
  return { ...spec, abbreviates: [help, ...negations].join(' '), dryRun: `${spec.dryRun ?? ''} ${help}` };
}

/** One of git's commands. A call runs few of them, so each is set up at its first use. */
export function gitCommand(spec: ProgramSpec, behaviour: Handler | Operation): Program {
  const command = lazy(() => program(withGitConventions(spec), behaviour));
  return (invocation) => command()(invocation);
}

/** One of git's commands that has verbs of its own. */
export function gitVerbs(table: Readonly<Record<string, Handler | Operation>>, spec: ProgramSpec = {}): Program {
  const command = lazy(() => verbs(table, withGitConventions(spec)));
  return (invocation) => command()(invocation);
}
