import type { ProgramSpec, VerbsSpec } from './verb-options.ts';

// The options of Docker, Podman and Compose, which mostly share them.

const RUN: ProgramSpec = {
  valued: `--add-host --annotation -a --attach --blkio-weight --blkio-weight-device --cap-add --cap-drop --cgroup-parent
    --cgroupns --cidfile --cpu-count --cpu-percent --cpu-period --cpu-quota --cpu-rt-period --cpu-rt-runtime -c
    --cpu-shares --cpus --cpuset-cpus --cpuset-mems --detach-keys --device --device-cgroup-rule --device-read-bps
    --device-read-iops --device-write-bps --device-write-iops --dns --dns-option --dns-search --domainname --entrypoint
    -e --env --env-file --env-from-file --expose --gpus --group-add --health-cmd --health-interval --health-retries
    --health-start-interval --health-start-period --health-timeout -h --hostname --ip --ip6 --ipc --isolation
    --kernel-memory -l --label --label-file --link --link-local-ip --log-driver --log-opt --mac-address -m --memory
    --memory-reservation --memory-swap --memory-swappiness --mount --name --net --network --network-alias
    --oom-score-adj --pid --pids-limit --platform -p --publish --pull --restart --runtime --security-opt --shm-size
    --stop-signal --stop-timeout --storage-opt --sysctl --tmpfs --ulimit -u --user --userns --uts -v --volume
    --volume-driver --volumes-from -w --workdir --arch --os --pod --secret --uidmap --gidmap --replicas`,
  flags: `-d --detach --disable-content-trust --init -i --interactive --oom-kill-disable --privileged -P --publish-all -q
    --quiet --read-only --rm --sig-proxy -t --tty --use-api-socket -T --build --quiet-pull --remove-orphans
    --service-ports --use-aliases --replace --rmi`,
  stopsAtOperand: true,
};

const EXEC: ProgramSpec = {
  valued: '--detach-keys -e --env --env-file -u --user -w --workdir --index',
  flags: '-d --detach -i --interactive --privileged -t --tty -T',
  stopsAtOperand: true,
};

const BUILD: ProgramSpec = {
  valued: `--add-host --allow --annotation --attest --build-arg --build-context --builder --cache-from --cache-to --call
    --cgroup-parent --cpu-period --cpu-quota -c --cpu-shares --cpuset-cpus --cpuset-mems -f --file --iidfile --isolation
    --label -m --memory --memory-swap --metadata-file --network --no-cache-filter -o --output --platform --progress
    --provenance --sbom --secret --security-opt --set --shm-size --ssh -t --tag --target --ulimit`,
  flags: '--check --compress --disable-content-trust --force-rm --load --print --pull --push -q --quiet --rm --squash',
};

const REMOVE: ProgramSpec = {
  valued: '--filter -t --time --timeout --rmi --keep-storage',
  flags: '-a --all -f --force -l --link -s --stop -v --volumes --remove-orphans',
};

const LIST: ProgramSpec = {
  valued: '-f --filter --format -n --last --status',
  flags: '-a --all --digests -l --latest -q --quiet -s --size --services',
};

const LOGS: ProgramSpec = {
  valued: '--since -n --tail --until --index',
  flags: '--details -f --follow -t --timestamps',
};

const UP: ProgramSpec = {
  valued: '--attach --exit-code-from --no-attach --pull --scale -t --timeout --wait-timeout',
  flags: `--abort-on-container-exit --abort-on-container-failure --always-recreate-deps --attach-dependencies --build -d
    --detach --force-recreate --menu --quiet-pull --remove-orphans -V --renew-anon-volumes --timestamps --wait -w --watch
    -y --yes`,
};

const COPY: ProgramSpec = { valued: '--index', flags: '-a --archive --all -L --follow-link -q --quiet' };

export const COMPOSE_OPTIONS: VerbsSpec = {
  valued: '--ansi --env-file -f --file --parallel --profile --progress --project-directory -p --project-name -H --host',
  flags: '--all-resources --compatibility --dry-run --verbose',
  byVerb: { run: RUN, exec: EXEC, 'down|rm': REMOVE, up: UP, logs: LOGS, ps: LIST, build: BUILD, cp: COPY },
};

export const DOCKER_OPTIONS: VerbsSpec = {
  valued: `--config -c --context -H --host -l --log-level --tlscacert --tlscert --tlskey --connection --url --root
    --namespace`,
  flags: '-D --debug --tls --tlsverify -v --remote',
  byVerb: {
    'run|create': RUN,
    'container|service run|create': RUN,
    exec: EXEC,
    'container exec': EXEC,
    // Their rest is read again, as another program's command line.
    'compose|unshare': { stopsAtOperand: true, ignoresDryRun: true, valued: COMPOSE_OPTIONS.valued },
    build: BUILD,
    'buildx|image|builder build|b|bake': BUILD,
    'rm|rmi': REMOVE,
    '* rm|remove|prune': REMOVE,
    'ps|images': LIST,
    '* ls|list': LIST,
    logs: LOGS,
    cp: COPY,
    'container cp': COPY,
    '... save|export': { valued: '-o --output --platform' },
    inspect: { valued: '-f --format --type', flags: '-s --size' },
  },
};
