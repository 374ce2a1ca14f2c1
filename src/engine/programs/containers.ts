import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { assignmentIn, literal, texts, unknown, type Value, withText } from '../interpreter/value.ts';
import { isRemotePath } from '../interpreter/written-paths.ts';
import { isVital } from '../paths/landmarks.ts';
import { baseName } from '../paths/resolve.ts';
import { emptiedFolder } from '../paths/target.ts';
import { entryOf } from '../word-lists.ts';
import { COMPOSE_OPTIONS, DOCKER_OPTIONS } from './container-options.ts';
import { type Handler, type ProgramTable, printsToken, runsAs, runsRest, verbs } from './declare.ts';
import { runsRestOnServer } from './remote.ts';
import { inContainer } from './sites.ts';

/** A colon, other than that of a drive at the start. */
const VOLUME_SEPARATOR = /(?<!^[A-Za-z]):/;
const MOUNT_SOURCE = /(?:^|,)(?:source|src)=([^,]*)/;
const MOUNT_DESTINATION = /(?:^|,)(?:target|dst|destination)=([^,]*)/;
const READ_ONLY = /(?:^|,)(?:ro|readonly)(?:=true|=1)?(?:,|$)/;
const MAX_MOUNT_DEPTH = 16;
const HOST_PATH = /^[/.~]|^[A-Za-z]:/;
const VOLUME_NAME = /^\w[\w.-]+$/;
const CACHE_VOLUME = /cache|node_modules|build|te?mp/i;
/** The socket, or a folder that holds it. */
const ENGINE_SOCKET = /(?:docker|containerd|podman|crio)\.sock$|^(?:\/var)?\/run\/?$|docker_engine$/;
const ROOT_CAPABILITY = /\bALL\b|SYS_ADMIN|SYS_MODULE|SYS_RAWIO/i;
const RAW_DEVICE = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mem\b)/;

/** Images that start a program of ours, and hand it their arguments. */
const ENTRY_POINTS: Readonly<Record<string, string>> = {
  'aws-cli': 'aws',
  terraform: 'terraform',
  opentofu: 'tofu',
  kubectl: 'kubectl',
  helm: 'helm',
  rclone: 'rclone',
  restic: 'restic',
  mc: 'mc',
  flyway: 'flyway',
  curl: 'curl',
  git: 'git',
};

interface Mount {
  readonly source: Value;
  readonly destination: string;
  readonly isReadOnly: boolean;
}

function mountsOf({ machine }: Invocation, options: Options): Mount[] {
  const volumes = options.values('-v --volume').map((volume) => {
    const [source = '', destination = '', settings = ''] = volume.text.split(VOLUME_SEPARATOR);
    return {
      source: withText(volume, source === '~' ? machine.home : source),
      destination,
      isReadOnly: READ_ONLY.test(settings),
    };
  });
  const mounts = options.values('--mount').map((mount) => ({
    source: withText(mount, MOUNT_SOURCE.exec(mount.text)?.[1] ?? ''),
    destination: MOUNT_DESTINATION.exec(mount.text)?.[1] ?? '',
    isReadOnly: READ_ONLY.test(mount.text),
  }));
  return [...volumes, ...mounts];
}

function isPrivileged(invocation: Invocation, options: Options, mounts: readonly Mount[]): boolean {
  const reachesHost = ({ source }: Mount): boolean =>
    ENGINE_SOCKET.test(source.text) || invocation.targets(source).some((target) => isVital(target, invocation.machine));
  return (
    options.has('--privileged --use-api-socket') ||
    texts(options.values('--cap-add')).some((name) => ROOT_CAPABILITY.test(name)) ||
    texts(options.values('--device')).some((device) => RAW_DEVICE.test(device)) ||
    mounts.some(reachesHost)
  );
}

function variablesOf(options: Options): Map<string, Value> {
  return new Map(
    options.values('-e --env').flatMap((word) => [assignmentIn(word)].filter((pair) => pair !== undefined)),
  );
}

function commandOf(options: Options, [image, ...args]: readonly Value[]): Value[] {
  const entryPoint = options.value('--entrypoint');
  if (entryPoint) return entryPoint.text === '' ? args : [entryPoint, ...args];
  const program = entryOf(ENTRY_POINTS, baseName(image?.text ?? '').split(/[:@]/, 1)[0] ?? '');
  return program && args[0]?.text !== program ? [literal(program), ...args] : args;
}

/** A named volume outlives the container, so emptying it from inside is as good as removing it. */
function emptiesVolume(invocation: Invocation, firstEffect: number, mounts: readonly Mount[]): boolean {
  const isLasting = ({ source }: Mount): boolean => VOLUME_NAME.test(source.text) && !CACHE_VOLUME.test(source.text);
  const folders = new Set(mounts.filter(isLasting).map(({ destination }) => destination.replace(/\/$/, '')));
  if (folders.size === 0) return false;
  return invocation.analysis.effects
    .slice(firstEffect)
    .some((effect) => effect.kind === 'delete' && folders.has(effect.target.path.replace(/(?:\/\*+){1,2}$/, '')));
}

/** Deleting a mount point, or a folder above it, empties the host's folder. A mere link would keep what it leads to. */
function emptyDeletedMounts(invocation: Invocation, firstEffect: number, mounts: readonly Mount[]): void {
  if (mounts.length === 0) return;
  const deleted = new Set(
    invocation.analysis.effects
      .slice(firstEffect)
      .flatMap((effect) => (effect.kind === 'delete' && effect.recursive ? [emptiedFolder(effect.target).path] : [])),
  );
  for (const { source, destination, isReadOnly } of mounts) {
    const names = destination.split('/', MAX_MOUNT_DEPTH);
    const isDeleted = names.some((_name, at) => deleted.has(names.slice(0, at + 1).join('/')));
    if (isDeleted && !isReadOnly) invocation.remove(source, { recursive: true });
  }
}

const run: Handler = (invocation, options, operands) => {
  const mounts = mountsOf(invocation, options);
  const hostMounts = mounts.filter(({ source }) => HOST_PATH.test(source.text));
  if (isPrivileged(invocation, options, hostMounts)) invocation.act('system.privileged-container');

  // A mounted folder is the host's own, so within the container its path leads there.
  for (const { source, destination } of hostMounts) {
    const [target] = invocation.targets(source);
    if (target && destination) invocation.analysis.files.noteLink(destination, target.path);
  }
  // A service of a compose project has lasting volumes, so its files are someone's loss.
  const isService = invocation.name.endsWith('compose');
  const folder = options.value('-w --workdir');
  const launch = isService
    ? inContainer(invocation, 'remote', folder)
    : inContainer(invocation, 'throwaway', folder ?? literal('/tmp/work'));
  const firstEffect = invocation.analysis.effects.length;
  invocation.run(commandOf(options, operands), { ...launch, variables: variablesOf(options) });
  if (emptiesVolume(invocation, firstEffect, mounts)) invocation.act('resource.volume');
  for (const { destination } of hostMounts) invocation.analysis.files.forgetLink(destination);
  emptyDeletedMounts(invocation, firstEffect, hostMounts);
};

const exec: Handler = (invocation, options, [, ...command]) => {
  if (options.has('--privileged')) invocation.act('system.privileged-container');
  invocation.run(command[0]?.text === '--' ? command.slice(1) : command, {
    ...inContainer(invocation, 'remote', options.value('-w --workdir')),
    variables: variablesOf(options),
  });
};

const copy: Handler = (invocation, _options, [source, destination]) => {
  if (!source || !destination) return;
  if (isRemotePath(destination.text)) invocation.write(literal('/tmp/container'), invocation.readTree(source));
  else if (destination.text !== '-') invocation.edit(invocation.landing(source, destination));
};

const saves: Handler = (invocation, options) => invocation.output(options.value('-o --output'), unknown());

const compose = verbs(
  {
    'down|rm -v|--volumes': 'resource.volume',
    'down|rm': 'resource.container',
    run,
    exec,
    cp: copy,
    'push|publish': 'resource.deploy',
  },
  COMPOSE_OPTIONS,
);

export const CONTAINER_PROGRAMS: ProgramTable = {
  'docker podman nerdctl finch podman-remote': verbs(
    {
      compose: runsAs('docker-compose'),
      'run|create': run,
      'container|service run|create': run,
      exec,
      'container exec': exec,
      cp: copy,
      'container cp': copy,
      'save|export': saves,
      'image|container save|export': saves,
      unshare: runsRest,
      'machine ssh': runsRestOnServer,
      'volume rm|remove|prune': 'resource.volume',
      'system prune --volumes': 'resource.volume',
      'system|machine reset': 'resource.volume',
      'kube down --force': 'resource.volume',
      'rm -v|--volumes': 'resource.volume',
      'container rm|remove -v|--volumes': 'resource.volume',
      'stack|service|secret|config|node|machine|vm rm|remove|down': 'resource.infrastructure',
      'swarm leave -f|--force': 'resource.infrastructure',
      'stack deploy|up --prune': 'resource.infrastructure',
      'swarm join-token|unlock-key': printsToken,
      'secret inspect --showsecret': printsToken,
      'rm|rmi': 'resource.container',
      'container|system|image|pod rm|remove|prune': 'resource.container',
      push: 'resource.deploy',
      'image|manifest|stack push|deploy': 'resource.deploy',
      '... build|bake --push': 'resource.deploy',
    },
    DOCKER_OPTIONS,
  ),
  'docker-compose podman-compose': compose,
  crictl: verbs(
    { exec, 'rm|rmi|rmp': 'resource.container' },
    { byVerb: { exec: { flags: '-i -t -s', stopsAtOperand: true } } },
  ),
  'skopeo crane gcrane oras regctl': verbs(
    { '... delete|del|rm': 'resource.infrastructure', 'auth token|get': printsToken },
    { finalVerbs: 'copy cp inspect ls list pull push' },
  ),
  'ddev lando': verbs({
    'delete|destroy': 'resource.volume',
    'stop --remove-data|-R': 'resource.volume',
    exec: runsRest,
  }),
};
