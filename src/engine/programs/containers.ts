import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { EMPTY, literal, texts, unknownFrom, type Value, withText } from '../interpreter/value.ts';
import { isVital } from '../paths/landmarks.ts';
import {
  argumentsAfterVerb,
  type Handler,
  harmless,
  type ProgramTable,
  printsSecret,
  printsSetup,
  verbs,
} from './declare.ts';
import { inContainer } from './sites.ts';

const RUN_OPTIONS = {
  valued: `-v --volume --mount -e --env --env-file -p --publish -w --workdir -u --user --name --network --net --entrypoint
    --platform -l --label -m --memory --cpus --restart --cap-add --cap-drop --security-opt --device --pid --ipc --userns
    -h --hostname --add-host --gpus --pull --tmpfs --shm-size --ulimit --volumes-from --log-driver --health-cmd --index`,
  stopsAtOperand: true,
};
/** A colon, other than that of a drive at the start. */
const VOLUME_SEPARATOR = /(?<!^[A-Za-z]):/;
const MOUNT_SOURCE = /(?:^|,)(?:source|src)=([^,]*)/;
const MOUNT_DESTINATION = /(?:^|,)(?:target|dst|destination)=([^,]*)/;
/** Any other source is the name of a volume. */
const HOST_PATH = /^[/.~]|^[A-Za-z]:/;
const ENGINE_SOCKET = /(?:docker|containerd|podman)\.sock$/;
const ROOT_CAPABILITY = /\bALL\b|SYS_ADMIN/i;
/** An output template that picks a secret's data, or all of it. */
const TEMPLATE_WITH_DATA = /\.data|\{\.?\}/;
const GLOBAL_OPTIONS = { valued: '-H --host --context --config --file --project-name --profile --env-file --filter' };

interface Mount {
  readonly source: Value;
  readonly destination: string;
}

function mountsOf(options: Options): Mount[] {
  const volumes = options.values('-v --volume').map((volume) => {
    const [source = '', destination = ''] = volume.text.split(VOLUME_SEPARATOR);
    return { source: withText(volume, source), destination };
  });
  const mounts = options.values('--mount').map((mount) => ({
    source: withText(mount, MOUNT_SOURCE.exec(mount.text)?.[1] ?? ''),
    destination: MOUNT_DESTINATION.exec(mount.text)?.[1] ?? '',
  }));
  return [...volumes, ...mounts].filter(({ source }) => HOST_PATH.test(source.text));
}

function isPrivileged(invocation: Invocation, options: Options, mounts: readonly Mount[]): boolean {
  const reachesHost = ({ source }: Mount): boolean =>
    ENGINE_SOCKET.test(source.text) || invocation.targets(source).some((target) => isVital(target, invocation.machine));
  const capabilities = texts(options.values('--cap-add')).join(' ');
  return options.has('--privileged') || ROOT_CAPABILITY.test(capabilities) || mounts.some(reachesHost);
}

const run: Handler = (invocation, verbOptions, operands) => {
  const options = invocation.options(RUN_OPTIONS, argumentsAfterVerb(invocation, verbOptions, operands));
  const mounts = mountsOf(options);
  if (isPrivileged(invocation, options, mounts)) invocation.act('system.privileged-container');

  const command = [...options.values('--entrypoint'), ...options.operands.slice(1)];
  // A service of a compose project has lasting volumes, so its files are someone's loss.
  const isService = texts(verbOptions.operands).includes('compose') || invocation.name.endsWith('compose');
  // A mounted folder is the host's own, so within the container its path leads there.
  for (const { source, destination } of mounts) {
    const [target] = invocation.targets(source);
    if (target && destination) invocation.analysis.files.noteLink(destination, target.path);
  }
  const folder = options.value('-w --workdir');
  const launch = isService
    ? inContainer(invocation, 'remote', folder)
    : inContainer(invocation, 'throwaway', folder ?? literal('/tmp/work'));
  invocation.run(command, launch);
  for (const { destination } of mounts) invocation.analysis.files.forgetLink(destination);
};

const exec: Handler = (invocation, verbOptions, operands) => {
  const options = invocation.options(RUN_OPTIONS, argumentsAfterVerb(invocation, verbOptions, operands));
  const command = options.operands.slice(1);
  if (options.has('--privileged')) invocation.act('system.privileged-container');
  invocation.run(
    command[0]?.text === '--' ? command.slice(1) : command,
    inContainer(invocation, 'remote', options.value('-w --workdir')),
  );
};

const copy: Handler = (invocation, _options, [source, destination]) => {
  if (!source || !destination) return;
  if (source.text.includes(':')) invocation.edit(destination);
  else invocation.write(literal('/tmp/container'), invocation.readTree(source));
};

const COMPOSE_VERBS = {
  'down|rm -v|--volumes': 'resource.volume',
  'down|rm': 'resource.container',
  run,
  exec,
} as const;

const composeVerbs = Object.fromEntries(Object.entries(COMPOSE_VERBS).map(([key, value]) => [`compose ${key}`, value]));

const secretValues: Handler = (invocation, options) => {
  const format = options.value('-o --output --template')?.text ?? '';
  const showsData = format === 'yaml' || format === 'json' || TEMPLATE_WITH_DATA.test(format);
  if (showsData) invocation.print(unknownFrom('token', 'a cluster secret'));
};

const kubeExec: Handler = (invocation, options, operands) => {
  if (options.has('--privileged') || /"privileged":\s*true/.test(options.value('--overrides')?.text ?? ''))
    invocation.act('system.privileged-container');
  invocation.run(options.afterDashes ?? operands.slice(1), inContainer(invocation, 'remote'));
};

export const CONTAINER_PROGRAMS: ProgramTable = {
  'docker podman nerdctl finch': verbs(
    {
      ...composeVerbs,
      'run|create': run,
      'container run|create': run,
      exec,
      'container exec': exec,
      cp: copy,
      'volume rm|remove|prune': 'resource.volume',
      'system prune --volumes': 'resource.volume',
      'system reset': 'resource.volume',
      'rm -v|--volumes': 'resource.volume',
      'container rm|remove -v|--volumes': 'resource.volume',
      'stack|service|secret|machine rm|remove|down': 'resource.infrastructure',
      'rm|rmi': 'resource.container',
      'container|system|image|pod rm|prune': 'resource.container',
      push: 'resource.deploy',
      'image push': 'resource.deploy',
    },
    GLOBAL_OPTIONS,
  ),
  'docker-compose podman-compose': verbs(COMPOSE_VERBS, GLOBAL_OPTIONS),
  'kubectl oc k kubecolor': verbs(
    {
      'exec|rsh|run|debug': kubeExec,
      'auth|explain|describe|logs': harmless,
      'delete|drain': 'resource.infrastructure',
      'replace --force': 'resource.infrastructure',
      'apply --prune': 'resource.infrastructure',
      'get secret|secrets|secret/*|secrets/*|secret,*|secrets,*|*,secret|*,secrets': secretValues,
      'create token': printsSecret('token', 'a service account token'),
      'whoami -t|--show-token': printsSecret('token', 'a cluster token'),
      'config view --raw|--flatten': printsSecret('key', 'the cluster credentials'),
      cp: (invocation, _options, [source]) =>
        invocation.send(source && !source.text.includes(':') ? invocation.readTree(source) : EMPTY),
      'apply|rollout|scale|patch': 'resource.deploy',
    },
    {
      valued:
        '-n --namespace --context --kubeconfig -o --output --template -l --selector -c --container -f --filename --overrides',
    },
  ),
  'helm helmfile': verbs(
    {
      'uninstall|delete|del|un|destroy': 'resource.infrastructure',
      'install|upgrade|rollback|push': 'resource.deploy',
    },
    { valued: '-n --namespace' },
  ),
  'kind k3d minikube colima limactl multipass lxc incus eksctl kops argocd flux istioctl skaffold tilt kubeadm talosctl':
    verbs({
      'docker-env': printsSetup,
      '... delete|uninstall|reset|purge|down': 'resource.infrastructure',
    }),
  virsh: verbs({ 'undefine|vol-delete|vol-wipe|pool-delete|snapshot-delete': 'resource.infrastructure' }),
};
