import type { SecretTable } from './declare.ts';

const LOGIN = { when: 'login', options: '-p' } as const;
/** `secret set NAME VALUE`, or the value on standard input. */
const NAME_THEN_VALUE = { operand: 1, settings: true, stdin: 'all' } as const;

/** Clouds, forges, hosts, secret stores and package registries. */
export const serviceSecrets = (): SecretTable => ({
  'docker podman nerdctl buildah finch': [
    LOGIN,
    { when: 'secret create', stdin: 'all' },
    { when: 'build|bud|service', harmless: '--secret' },
  ],
  'helm oras crane regctl cosign ko apptainer singularity argocd cf conda anaconda': LOGIN,
  skopeo: [LOGIN, { logins: '--creds --src-creds --dest-creds' }],
  'kubectl oc k kubecolor microk8s': [LOGIN, { when: 'create secret', word: /^(?:--from-literal=)?[\w.][\w.-]*=(.+)/ }],
  'k3s rke2': { when: 'agent|server', options: '-t' },
  'gitlab-runner': { when: 'register|unregister', options: '-r -t' },
  conan: { when: 'login|user', options: '-p' },
  kubeseal: { when: '--raw', stdin: 'all' },
  kubeadm: { options: '--certificate-key' },
  aws: [
    { options: '--secret-string --secret-binary --plaintext --token-code --sse-c-key' },
    { when: 'ssm put-parameter', options: '--value' },
  ],
  az: [
    LOGIN,
    { options: '--connection-string' },
    { when: 'secret set|variable create|variable update', options: '--value' },
    { when: 'sql|postgres|mysql|mariadb|user|credential', options: '-p' },
    { when: 'containerapp secret', settings: true },
    { when: 'devops login', stdin: 'all' },
  ],
  gcloud: [
    { when: 'secrets create|versions add', stdin: 'all' },
    { when: 'activate-refresh-token', operand: 1 },
    { harmless: '--secret' },
  ],
  'ibmcloud jfrog jf': LOGIN,
  doctl: { options: '-t' },
  gh: { when: 'secret set', options: '-b --body', stdin: 'all' },
  glab: [
    { when: 'variable set|variable update', ...NAME_THEN_VALUE, options: '-v --value', valued: '-s -t -g -R -d' },
    { when: 'auth login', options: '-t', stdin: 'all' },
  ],
  tea: { when: 'login', options: '-t' },
  git: { when: 'credential|credential-store|credential-cache', stdin: 'settings' },
  p4: { options: '-P' },
  'vault bao': [
    { when: 'kv put|kv patch', settings: true, stdin: 'all' },
    { when: 'write', word: /^(?:value|plaintext|secret_id|jwt)=(.+)/ },
    {
      when: 'login|operator unseal|unwrap|token lookup|token renew|token revoke',
      word: /^([^=:-][^=:]{11,}=*)$/,
      stdin: 'all',
    },
  ],
  'wrangler firebase': { when: 'secret put|secret bulk|functions:secrets:set', stdin: 'all' },
  'vercel vc': [
    { options: '-t' },
    { when: 'env add|env update', stdin: 'all', options: '--value' },
    { when: 'secrets add', operand: 1 },
  ],
  'netlify ntl': { when: 'env:set', operand: 1, valued: '-c --context -s --scope' },
  'fly flyctl': [
    { options: '-t' },
    { when: 'secrets set', settings: true },
    { when: 'secrets import', stdin: 'settings' },
  ],
  'supabase doppler infisical modal sst encore dotenvx': [
    {
      when: 'secrets set|secret set',
      ...NAME_THEN_VALUE,
      valued: '-p -c --project --config --env --stage --type --project-ref',
    },
    { when: 'secret create', settings: true },
    { when: 'link|db push|db pull|db dump', options: '-p' },
  ],
  eas: { when: 'secret:create|env:create', options: '--value' },
  databricks: { options: '--string-value --bytes-value' },
  pulumi: [{ when: 'config set --secret', operand: 1, valued: '-s --stack', stdin: 'all' }, { harmless: '--secret' }],
  chamber: { when: 'write', operand: 2, stdin: 'all' },
  'drone woodpecker-cli': { when: 'secret', options: '--data --value' },
  circleci: { when: 'store-secret', stdin: 'all' },
  travis: [
    { when: 'encrypt', operand: 0 },
    { when: 'env set', operand: 1 },
  ],
  'ansible-vault': {
    when: 'encrypt_string',
    operand: 0,
    stdin: 'all',
    valued: '-n --name --vault-id --vault-password-file',
  },
  'pass gopass': { when: 'insert', stdin: 'all' },
  'secret-tool keyring': { when: 'store|set', stdin: 'all' },
  op: [{ options: '--session' }, { when: 'signin', stdin: 'all' }],
  bw: [
    { options: '--session' },
    { when: 'unlock', operand: 0 },
    { when: 'login', operand: 1, valued: '--method --code' },
  ],
  dotnet: [
    { when: 'user-secrets set', ...NAME_THEN_VALUE, valued: '-p --project --id' },
    { when: 'nuget', options: '-k -p' },
    { when: 'dev-certs', options: '-p' },
  ],
  'nuget choco': [
    { options: '-k', keywords: 'setapikey' },
    { when: 'push', operand: 1, valued: '-Source -source -s --source -src -ConfigFile -Timeout' },
  ],
  'twine uv': { when: 'upload|publish', options: '-p' },
  poetry: [
    { when: 'publish', options: '-p' },
    { when: 'config', operand: 2, keywords: 'pypi-token.' },
  ],
  hatch: { when: 'publish', options: '-a' },
  cargo: { when: 'login', operand: 0, stdin: 'all', valued: '--registry' },
  'bundle bundler': { when: 'config', word: /^[\w.@-]+:([^/:].*)/ },
  composer: { when: 'config', operand: 2, keywords: 'github-oauth. gitlab-oauth. gitlab-token. bearer.' },
  'vsce ovsx': { options: '-p' },
  'npm-cli-login': { options: '-p' },
  'mvn mvnw': { options: '-ep -emp', noClusters: true },
  ngrok: { keywords: 'authtoken add-authtoken add-api-key', logins: '--basic-auth' },
  cloudflared: { when: 'service install', operand: 0 },
  'snyk pscale': { when: 'auth', word: /^([\w-]{20,})$/ },
  wandb: { when: 'login', operand: 0, valued: '--host' },
  codecov: { options: '-t' },
  'sonar-scanner': { word: /^-Dsonar\.login=(.+)/ },
  'xcrun altool notarytool': { when: '--upload-app|--validate-app|--notarize-app', options: '-p' },
  wp: { options: '--dbpass' },
});
