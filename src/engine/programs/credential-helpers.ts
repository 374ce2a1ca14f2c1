import { type Handler, type ProgramTable, printsSecret, printsToken, program, verbs } from './declare.ts';

const printsPassword = printsSecret('key', 'a stored password');

/** These print the password of a network only when told to. */
const nmcli: Handler = (invocation, options, operands) => {
  if (options.has('-s --show-secrets') || operands.some(({ text }) => text === 'show-password'))
    printsPassword(invocation, options, operands);
};

/** Small programs that keep a login for another, and hand it to whoever asks. */
export const CREDENTIAL_HELPERS: ProgramTable = {
  [`docker-credential-desktop docker-credential-osxkeychain docker-credential-secretservice docker-credential-pass
    docker-credential-wincred docker-credential-gcloud docker-credential-gcr docker-credential-ecr-login
    docker-credential-acr-env git-credential-osxkeychain git-credential-libsecret git-credential-wincred
    git-credential-store git-credential-cache git-credential-manager git-credential-manager-core git-credential-oauth
    git-credential-gcloud git-credential-netrc`]: verbs({ get: printsToken }, { valued: '--file -f --socket' }),
  'gke-gcloud-auth-plugin': program({}, printsToken),
  'aws-iam-authenticator kubelogin oauth2l': verbs({ 'token|get-token|fetch|header': printsToken }),
  'kwallet-query': verbs({ '-r|--read-password': printsPassword }, { valued: '-r --read-password -f --folder' }),
  keyctl: verbs({ 'print|pipe|read': printsPassword }),
  'systemd-creds': verbs({ 'cat|decrypt': printsPassword }),
  nmcli: program({ valued: '-f --fields -g --get-values' }, nmcli),
  'chainbreaker keychaindump firefox_decrypt hack-browser-data sharpchrome sharpdpapi pwdump samdump2 nanodump':
    program({}, 'secret.credential-store'),
};
