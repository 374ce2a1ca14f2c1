import { harmless, type ProgramTable, verbs } from '../declare.ts';
import { service } from './hosting.ts';

const DESTROYS = 'resource.infrastructure';
const DESTROYS_DATA = 'resource.data';

const CLOUDS = `upctl ionosctl stackit ovhcloud gscloud lsh tccli coscmd qshell obsutil ncloud nebius crusoe vastai
  pspace gradient brev cmk cloudmonkey glance neutron manila trove designate magnum hammer onevm`;

const HOSTS = `aptible convox porter qovery zeabur coolify dokploy cloudron epinio tsuru deis drycc gigalixir divio lagoon
  terminus acli nhost faas-cli faas fission wsk nuctl cerebrium anyscale`;

const DATA_PLATFORMS = `ticloud ybm tiger astra fauna aura-cli zilliz rockset astro
  wmill lakectl pachctl decodable flowctl kaggle cloudinary cld`;

const OPERATIONS = `spacectl scalr tfe hcp harness codefresh octopus octo jira sloctl
  dogshell ecctl chronoctl axiom headscale boundary kcadm.sh kcadm ory
  descope workos fga svix hookdeck ably pusher knock resend vonage telnyx m365 gam`;

/** The command lines of less common services. */
export const PLATFORM_PROGRAMS: ProgramTable = {
  [`${CLOUDS} ${HOSTS} ${DATA_PLATFORMS} ${OPERATIONS}`]: service(
    {
      // These act on a copy that runs on this machine.
      'dev|local|preferences': harmless,
      'env:wipe|db:drop|backup:restore': DESTROYS_DATA,
      'deprovision|*:deprovision': DESTROYS,
    },
    { valued: '--name --project --region --format -o --output' },
  ),
  surge: verbs({ teardown: DESTROYS }),
  'ecs-cli': verbs({ down: DESTROYS, 'compose ... down|rm': DESTROYS }),
  sceptre: verbs({ 'delete|prune': DESTROYS }),
  'stacker runway cfn-cli rain': verbs({ 'destroy|rm': DESTROYS }),
  werf: verbs({ 'dismiss|purge': DESTROYS }),
  zarf: verbs({ destroy: DESTROYS, 'package remove': DESTROYS }),
  'kubeone openshift-install hetzner-k3s': verbs({ 'reset|destroy|delete': DESTROYS }),
  kpt: verbs({ 'live destroy': DESTROYS }),
  'tk kubecfg ko kluctl timoni': verbs({ 'delete|prune': DESTROYS }),
  tiup: verbs({ 'cluster|dm destroy|clean': DESTROYS_DATA }),
  patronictl: verbs({ 'remove|reinit': DESTROYS_DATA }, { valued: '-c --config-file' }),
  'vtctldclient vtctlclient': verbs(
    { 'deletekeyspace|deleteshards|deletetablets|removebackup': DESTROYS_DATA },
    { valued: '--server' },
  ),
  'edgedb gel': verbs({ 'instance destroy': DESTROYS_DATA, 'database|branch drop|wipe': DESTROYS_DATA }),
  hasura: verbs({ 'metadata clear|reset': DESTROYS }),
  spacetime: verbs({ delete: DESTROYS_DATA, 'publish -c|--delete-data|--clear-database': DESTROYS_DATA }),
  aptly: verbs({ 'repo|publish|snapshot|mirror drop': DESTROYS }),
  p4: verbs({ 'obliterate -y': DESTROYS_DATA }, { valued: '-p -u -c -P' }),
};
