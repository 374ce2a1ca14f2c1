import type { Step } from '../interpreter/effect.ts';
import { withCallers } from '../interpreter/history.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { texts } from '../interpreter/value.ts';
import { oneOf } from '../word-lists.ts';
import { namesDeployment } from './environment-names.ts';

// What the programs that start a command say about where it runs, and with whose variables.

const isContainerTool = oneOf('docker docker-compose podman podman-compose nerdctl');
/** Programs that pass a command on without taking it to another machine. */
const staysOnMachine = oneOf('sh bash env sudo su gosu time timeout npm npx pnpm yarn bun bundle php python uv poetry');
const reachesServer = oneOf(`
  ssh autossh mosh plink pssh parallel-ssh pdsh clush ansible kubectl oc heroku dokku fly flyctl railway render scalingo
  platform upsun doctl gcloud aws az`);
/** Programs that give a command variables from a store that we cannot read. */
const suppliesVariables = oneOf(`
  doppler infisical op bws chamber sops railway vercel vc netlify netlify-cli ntl direnv envdir envchain teller phase sst`);
const OTHER_ENGINE = /^(?:-H|--host|--context|--remote|--connection|(?:DOCKER|CONTAINER)_(?:HOST|CONTEXT))/;

export interface Supplier {
  readonly program: string;
  /** Set where the variables are plainly those of a deployed environment. */
  readonly isDeployed: boolean;
}

/** A container of the local engine is on this machine too. */
export function runsOnThisMachine(invocation: Invocation): boolean {
  const { context, analysis } = invocation;
  if (context.cause.site === 'local') return true;
  const starters = withCallers(context.cause.step).slice(1);
  analysis.spend(analysis.assignments.length);
  const namesOtherEngine = ({ program, args }: Step): boolean =>
    args.some(({ text }) => OTHER_ENGINE.test(text)) || (isContainerTool(program) && args[0]?.text === '-c');
  return (
    starters.some(({ program }) => isContainerTool(program)) &&
    starters.every(
      (step) => (isContainerTool(step.program) || staysOnMachine(step.program)) && !namesOtherEngine(step),
    ) &&
    !analysis.assignments.some(([name]) => OTHER_ENGINE.test(name))
  );
}

/** The program, such as `ssh`, that has taken a command to a server. */
export function carrierOf(invocation: Invocation): string | undefined {
  if (invocation.context.cause.site === 'local') return undefined;
  return withCallers(invocation.context.cause.step).findLast(({ program }) => reachesServer(program))?.program;
}

export function supplierOf(invocation: Invocation): Supplier | undefined {
  const steps = withCallers(invocation.context.cause.step);
  const at = steps.findIndex(({ program }, index) => index > 0 && suppliesVariables(program));
  const supplier = steps[at];
  if (!supplier) return undefined;
  invocation.analysis.spend(supplier.args.length);
  const args = texts(supplier.args);
  const commandAt = args.findIndex((arg) => arg === '--' || arg === steps[at - 1]?.program);
  const own = commandAt < 0 ? args : args.slice(0, commandAt);
  // Railway has no environments but hosted ones.
  return { program: supplier.program, isDeployed: supplier.program === 'railway' || own.some(namesDeployment) };
}
