import { mapText, texts, unknown } from '../interpreter/value.ts';
import { isRemotePath } from '../interpreter/written-paths.ts';
import {
  CONTAINS_COMMAND,
  type Handler,
  harmless,
  type ProgramTable,
  printsSecret,
  printsSetup,
  printsToken,
  runsAs,
  verbs,
} from './declare.ts';
import { runsRestOnServer } from './remote.ts';
import { inContainer } from './sites.ts';
import type { VerbsSpec } from './verb-options.ts';

const DESTROYS = 'resource.infrastructure';

/** Among the kinds that `get` is given: `secret`, `cm,secrets`, `secret/db`, `secrets.v1`. */
const SECRET_KIND = /(?:^|,)secrets?(?:$|[,/.])/i;
const SECRET_PATH = /\/secrets(?:$|[/?])/;
/** An output template that picks a secret's data, or all of the secret. */
const TEMPLATE_WITH_DATA = /\bdata\b|\{\.\.(?!name\b)|\{[.@]?\}|\{\.items(?:\[[^\]]{0,9}\])?\}/;
/** A Go template that walks the data and prints only its keys. */
const TEMPLATE_OF_KEYS = /range (\$\w+), ?\$\w+ := \.data ?\}\}[^{]*\{\{ ?\1 ?\}\}[^$]*$/;
const PRIVILEGED_POD = /\bprivileged"?:\s{0,9}true/;

const KUBECTL_OPTIONS: VerbsSpec = {
  valued: `--as --as-group --as-uid --cache-dir --certificate-authority --client-certificate --client-key --cluster
    --context --kubeconfig -n --namespace --password --profile --profile-output --request-timeout -s --server
    --tls-server-name --token --user --username -v --v --vmodule
    -o --output --template -l --selector --field-selector -c --container -f --filename -k --kustomize --grace-period
    --timeout --chunk-size --sort-by -L --label-columns --subresource --field-manager --prune-allowlist --replicas
    --pod-selector --overrides --image --image-pull-policy --env --labels --annotations --port --restart --target
    --copy-to --pod-running-timeout --from --from-file --from-literal --from-env-file --type -p --patch --patch-file
    --for --since --since-time --tail --to-revision --retries --schedule --duration --to`,
  flags: `--disable-compression --insecure-skip-tls-verify --match-server-version --warnings-as-errors -h --all -A
    --all-namespaces --cascade --dry-run --force --ignore-not-found -i --interactive --now -R --recursive --wait -w
    --watch --watch-only --show-kind --show-labels --show-managed-fields --overwrite --prune --record --server-side
    --force-conflicts --validate --save-config --delete-emptydir-data --delete-local-data --disable-eviction
    --ignore-daemonsets --stdin -t --tty -q --quiet --rm --attach --command --expose --privileged --raw --flatten
    --minify --local --all-containers --previous --timestamps --prefix --follow`,
  dryRun: '-h',
  byVerb: {
    'get|delete|create|replace': { valued: '--raw' },
    logs: { flags: '-f -p' },
    rsh: { flags: '-T', stopsAtOperand: true },
  },
};

const printsClusterSecret = printsSecret('token', 'a cluster secret');

const get: Handler = (invocation, options, operands) => {
  const format = texts(options.values('-o --output --template')).join(' ');
  const picksData = TEMPLATE_WITH_DATA.test(format) && !TEMPLATE_OF_KEYS.test(format.slice(0, 200));
  const showsData = /^(?:k?yaml|json)$/i.test(format) || picksData;
  const namesSecret = texts(operands).some((word, at) => (at === 0 || word.includes('/')) && SECRET_KIND.test(word));
  if ((showsData && namesSecret) || SECRET_PATH.test(options.value('--raw')?.text ?? ''))
    printsClusterSecret(invocation, options, operands);
};

const runsInPod: Handler = (invocation, options, [subject, ...rest]) => {
  // The pod that debugs a node has the node's whole disk mounted.
  const isOnNode = options.operands[0]?.text === 'debug' && /^nodes?\//.test(subject?.text ?? '');
  const isPrivileged =
    options.has('--privileged') ||
    options.value('--profile')?.text === 'sysadmin' ||
    PRIVILEGED_POD.test(options.value('--overrides')?.text ?? '');
  if (isOnNode || isPrivileged) invocation.act('system.privileged-container');
  invocation.run(options.afterDashes ?? rest, inContainer(invocation, 'remote'));
};

const appliesManifest: Handler = (invocation, options) => {
  const isFromInput = texts(options.values('-f --filename')).includes('-');
  const patch = options.value('-p --patch')?.text ?? '';
  if (PRIVILEGED_POD.test(isFromInput ? invocation.stdin.text : patch)) invocation.act('system.privileged-container');
  invocation.act('resource.deploy');
};

const copy: Handler = (invocation, _options, [source, destination]) => {
  if (!source || !destination) return;
  // A pod may be written as `namespace/name`.
  if (destination.text.includes(':', 2)) invocation.send(invocation.readTree(source));
  else invocation.write(invocation.landing(source, destination), unknown(), 'edit');
};

/** Unlike a secret, a config map is open to all who can read the namespace. */
const createsConfigMap: Handler = (invocation, options) => {
  for (const source of options.values('--from-file'))
    invocation.send(invocation.read(mapText(source, (text) => text.slice(text.indexOf('=') + 1))));
};

const kubectl = verbs(
  {
    'exec|rsh|run|debug': runsInPod,
    'create job|cronjob|cj|deployment|deploy': runsInPod,
    'node-shell': 'system.privileged-container',
    'delete|drain': DESTROYS,
    'adm drain': DESTROYS,
    'adm prune --confirm': DESTROYS,
    'replace --force': DESTROYS,
    'apply --prune': DESTROYS,
    'cnpg destroy': DESTROYS,
    get,
    'view-secret': printsClusterSecret,
    extract: (invocation, options, operands) => {
      if (options.value('--to')?.text === '-' && SECRET_KIND.test(operands[0]?.text ?? ''))
        printsClusterSecret(invocation, options, operands);
    },
    'create token': printsSecret('token', 'a service account token'),
    'sa|serviceaccounts get-token|new-token': printsSecret('token', 'a service account token'),
    'whoami -t|--show-token': printsSecret('token', 'a cluster token'),
    'config view --raw|--flatten': printsSecret('key', 'the cluster credentials'),
    'create configmap|cm': createsConfigMap,
    cp: copy,
    'rollout status|history': harmless,
    'apply|patch|replace': appliesManifest,
    'create -f|--filename': appliesManifest,
    'rollout|scale|cordon|taint': 'resource.deploy',
  },
  KUBECTL_OPTIONS,
);

const HELM_OPTIONS: VerbsSpec = {
  valued: `--burst-limit --kube-apiserver --kube-as-group --kube-as-user --kube-ca-file --kube-context
    --kube-tls-server-name --kube-token --kubeconfig -n --namespace --qps --registry-config --repository-cache
    --repository-config --cascade --description --timeout -f --values --set --set-file --set-json --set-literal
    --set-string --version --repo --username --password --post-renderer --history-max -o --output -l --selector
    --revision -e --environment --file`,
  flags: `--debug --kube-insecure-skip-tls-verify -h --dry-run --ignore-not-found --keep-history --wait --wait-for-jobs
    --atomic --cleanup-on-fail --create-namespace --dependency-update --devel --force -g --generate-name -i --install
    --reset-values --reuse-values --skip-crds --verify -a --all -A --all-namespaces -q --short --purge`,
  dryRun: '-h',
};

const runsInMachine: Handler = (invocation, options, [, ...command]) =>
  invocation.run(options.afterDashes ?? command, inContainer(invocation, 'remote'));

const pushesFile: Handler = (invocation, _options, files) => {
  if (isRemotePath(files.at(-1)?.text ?? '')) invocation.send(invocation.inputTrees(files.slice(0, -1)));
};

const CLUSTER_TOOLS = `kind k3d k3s k0s k0sctl rke microk8s minikube colima limactl orb orbctl multipass lxc incus eksctl kops
  rosa clusterctl vcluster kubeadm talosctl argocd argo flux istioctl cilium calicoctl kapp kn tkn skaffold tilt devspace
  okteto garden tanzu rancher docker-machine`;

export const KUBERNETES_PROGRAMS: ProgramTable = {
  'kubectl oc k kubecolor microk8s.kubectl': kubectl,
  'helm helm3 helmfile': verbs(
    {
      'uninstall|delete|del|un|destroy': DESTROYS,
      'secrets view|decrypt': printsToken,
      'install|upgrade|rollback|push|apply|sync': 'resource.deploy',
    },
    HELM_OPTIONS,
  ),
  [CLUSTER_TOOLS]: verbs(
    {
      'docker-env|podman-env': printsSetup,
      kubectl: runsAs('kubectl'),
      'helm|helm3': runsAs('helm'),
      'exec|shell': runsInMachine,
      ssh: runsRestOnServer,
      'transfer|copy': pushesFile,
      'image|cache|config|context|alias|remote|plugin ...': harmless,
      'account|auth generate-token|token': printsToken,
      'admin initial-password': printsToken,
      'token create': printsToken,
      '... create-token': printsToken,
      'app sync --prune': DESTROYS,
      '... delete|del|destroy|rm|remove|uninstall|reset|purge|down|wipe|delete-resource|factory-reset': DESTROYS,
    },
    {
      valued: '-n --namespace --name -p --profile --context --kubeconfig --cluster --region -f --config',
      finalVerbs: 'get list ls create describe logs start stop status info launch sync diff install load submit delete',
      byVerb: { 'kubectl|helm|helm3|ssh': CONTAINS_COMMAND },
    },
  ),
  'k3s-uninstall.sh k3s-agent-uninstall.sh rke2-uninstall.sh': verbs({ '': DESTROYS }),
  virsh: verbs(
    { 'undefine|vol-delete|vol-wipe|pool-delete|snapshot-delete|snapshot-revert': DESTROYS },
    { valued: '-c --connect' },
  ),
  vboxmanage: verbs({
    'unregistervm|closemedium --delete|--delete-all': DESTROYS,
    'snapshot * delete|restore': DESTROYS,
  }),
  'qm pct govc tart prlctl': verbs({ 'destroy|delete|delsnapshot|rollback|*.destroy|datastore.rm': DESTROYS }),
};
