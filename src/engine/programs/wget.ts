import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { literal, split, unknown, type Value, withText } from '../interpreter/value.ts';
import { words } from '../word-lists.ts';
import type { Handler, ProgramSpec } from './declare.ts';
import { remoteName, request } from './web-request.ts';

const LOGINS = '--user --password --http-user --http-password --ftp-user --ftp-password --proxy-user --proxy-password';
const TEXTS = '--post-data --body-data -U --user-agent --referer --method -B --base';
const RECORDS = '-o --output-file --save-cookies --rejected-log --hsts-file --warc-file';
/** What a `.wgetrc` may set as well, under the same name with or without its dashes. */
const SETTINGS = `--post-file --body-file --post-data --body-data --header --method --user-agent --referer
  --output-document --use-askpass`;
const SETTING_LINE = /^\s*([\w-]+)\s*=\s*(.*)/;

export const WGET_OPTIONS: ProgramSpec = {
  valued: `${LOGINS} ${TEXTS} ${RECORDS} -e --execute -a --append-output --report-speed -i --input-file --config -t --tries
    --retry-on-http-error -O --output-document --start-pos --progress -T --timeout --dns-timeout --connect-timeout
    --read-timeout -w --wait --waitretry -Q --quota --bind-address --limit-rate --restrict-file-names --prefer-family
    --use-askpass --local-encoding --remote-encoding -P --directory-prefix --cut-dirs --default-page --header
    --compression --max-redirect --load-cookies --post-file --body-file --secure-protocol --certificate
    --certificate-type --private-key --private-key-type --ca-certificate --ca-directory --crl-file --pinnedpubkey
    --ciphers --warc-header --warc-max-size --warc-dedup --warc-tempdir -l --level -A --accept -R --reject
    --accept-regex --reject-regex --regex-type -D --domains --exclude-domains --follow-tags --ignore-tags -I
    --include-directories -X --exclude-directories -n`,
  flags: `-V -h -b --background -d --debug -q --quiet -v --verbose -F --force-html --retry-connrefused
    --retry-on-host-error -c --continue --show-progress -N --timestamping -S --server-response --spider --random-wait
    --ignore-case -4 --inet4-only -6 --inet6-only --ask-password --unlink --xattr -x --force-directories
    --protocol-directories -E --adjust-extension --ignore-length --save-headers --keep-session-cookies
    --content-disposition --content-on-error --auth-no-challenge --https-only --no-check-certificate
    --preserve-permissions --retr-symlinks --ftps-implicit --ftps-resume-ssl --ftps-clear-data-connection
    --ftps-fallback-to-ftp --warc-cdx -r --recursive --delete-after -k --convert-links --convert-file-only --backups -K
    --backup-converted -m --mirror -p --page-requisites --strict-comments --follow-ftp -H --span-hosts -L --relative
    --trust-server-names`,
  abbreviates: '',
  dryRun: '-V -h',
};

export const wget: Handler = (invocation, given) => {
  const configs = given.values('--config').flatMap((file) => split(invocation.readText(file), '\n'));
  const settings = [...configs, ...given.values('-e --execute')].flatMap(settingArguments);
  const options = settings.length > 0 ? invocation.options(WGET_OPTIONS, [...settings, ...invocation.args]) : given;
  const contentOf = (names: string): Value[] => options.values(names).map((file) => invocation.read(file));

  if (options.has('--no-check-certificate')) invocation.act('system.tls-off');
  for (const helper of options.values('--use-askpass'))
    invocation.capture((launch) => invocation.run([helper], launch));
  // Each line of an input file is looked up as an address.
  const urls = [...options.operands, ...contentOf('-i --input-file')];
  const response = request(invocation, {
    method: options.value('--method')?.text,
    urls,
    headers: options.values('--header'),
    logins: options.values(LOGINS),
    sent: [...contentOf('--post-file --body-file'), ...options.values(TEXTS)],
  });
  if (!options.has('--spider')) save(invocation, options, response);
  for (const file of options.values(RECORDS)) invocation.output(file, unknown());
  for (const file of options.values('-a --append-output')) invocation.write(file, unknown(), 'append');
};

function settingArguments(line: Value): Value[] {
  const [, name = '', text = ''] = SETTING_LINE.exec(line.text) ?? [];
  const folded = (written: string): string => written.toLowerCase().replace(/[_-]/g, '');
  const option = words(SETTINGS).find((each) => folded(each) === folded(name));
  return option ? [literal(option), withText(line, text.trim())] : [];
}

function save(invocation: Invocation, options: Options, response: Value): void {
  const named = options.value('-O --output-document');
  const folder = options.value('-P --directory-prefix');
  const files = named ? [named] : options.operands.map((url) => remoteName(url, folder));
  for (const file of files) invocation.output(file, response);
}
