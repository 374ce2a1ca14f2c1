import type { Invocation } from '../interpreter/invocation.ts';
import { literal, STDIN, unknown, type Value, withText } from '../interpreter/value.ts';
import { baseName, childOf } from '../paths/resolve.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';
import { request } from './web-request.ts';

const LOGIN_HEADER = /^[\w-]*(?:auth|token|key|cookie|secret|password)[\w-]*:/i;
const ATTACHMENT = /^(?:[\w.[\]-]*(?:=?@|=<))([^;]+)/;

const CURL_BODIES = '-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string';
const CURL_CREDENTIALS = '-u --user --oauth2-bearer -U --proxy-user -b --cookie -E --cert --key --netrc-file --pass';
const CURL_OTHER_VALUES = `-H --header -X --request -o --output --output-dir -T --upload-file --url --url-query -w --write-out -A
  --user-agent -e --referer -m --max-time --connect-timeout --retry --retry-delay -x --proxy -c --cookie-jar -D
  --dump-header -K --config --cacert --resolve -r --range -C --proto --unix-socket --max-redirs --limit-rate`;

/** A header that logs in may carry a token from any source. */
function sentHeaders(headers: readonly Value[]): Value[] {
  return headers.filter(({ text }) => !LOGIN_HEADER.test(text));
}

/** `@file`, `name=@file` and `name=<file` stand for the file's content. */
function withAttachments(invocation: Invocation, parts: readonly Value[]): Value[] {
  return parts.map((part) => {
    const file = ATTACHMENT.exec(part.text)?.[1];
    return file ? invocation.read(withText(part, file.replace(/^~(?=\/)/, invocation.machine.home))) : part;
  });
}

/** The file that a download is saved in when none is named. */
function remoteName(url: Value, folder: Value | undefined): Value {
  return literal(childOf(folder?.text ?? '.', baseName(url.text.replace(/[?#].*/s, '')) || 'index.html'));
}

const curl: Handler = (invocation, options, operands) => {
  const urls = [...operands, ...options.values('--url')];
  const uploaded = options.values('-T --upload-file').map((file) => invocation.read(file.text === '.' ? STDIN : file));
  const parts = [...options.values(`${CURL_BODIES} --url-query`), ...sentHeaders(options.values('-H --header -A -e'))];
  const sent = [...withAttachments(invocation, parts), ...uploaded];
  if (options.has('-k --insecure')) invocation.act('system.tls-off');
  const response = request(invocation, { method: options.value('-X --request')?.text, urls, sent });

  const folder = options.value('--output-dir');
  const named = options
    .values('-o --output')
    .map((file) => (folder ? withText(file, childOf(folder.text, file.text)) : file));
  const files = options.has('-O --remote-name --remote-name-all') ? urls.map((url) => remoteName(url, folder)) : named;
  if (files.length === 0) invocation.print(response);
  for (const file of files) invocation.output(file, response);
  for (const file of options.values('-c --cookie-jar -D --dump-header')) invocation.output(file, unknown());
};

const wget: Handler = (invocation, options, urls) => {
  const files = options.values('--post-file --body-file').map((file) => invocation.read(file));
  const sent = [...files, ...options.values('--post-data --body-data'), ...sentHeaders(options.values('--header'))];
  if (options.has('--no-check-certificate')) invocation.act('system.tls-off');
  const response = request(invocation, { method: options.value('--method')?.text, urls, sent });
  const folder = options.value('-P --directory-prefix -d --dir');
  const named = options.value(invocation.name === 'wget' ? '-O --output-document' : '-o --out');
  for (const file of named ? [named] : urls.map((url) => remoteName(url, folder))) invocation.output(file, response);
};

const httpie: Handler = (invocation, options, operands) => {
  const method = /^[A-Z]+$/.test(operands[0]?.text ?? '') ? operands[0]?.text : undefined;
  const [url, ...items] = method ? operands.slice(1) : operands;
  const sent = [invocation.stdin, ...withAttachments(invocation, sentHeaders(items))];
  invocation.output(options.value('-o --output'), request(invocation, { method, urls: url ? [url] : [], sent }));
};

export const HTTP_PROGRAMS: ProgramTable = {
  'curl curlie': program({ valued: `${CURL_BODIES} ${CURL_CREDENTIALS} ${CURL_OTHER_VALUES}` }, curl),
  'wget aria2c axel': program(
    {
      valued: `-O --output-document -P --directory-prefix -o --out -d --dir -a -i -t -T -U -e --method --header --post-file
        --body-file --post-data --body-data --user --password`,
      dryRun: '--spider',
    },
    wget,
  ),
  'http https xh xhs': program({ valued: '-a --auth -o --output -A --session' }, httpie),
  'fetch lynx w3m lwp-request': program({ valued: '-o' }, (invocation, options, urls) =>
    invocation.output(options.value('-o'), request(invocation, { urls })),
  ),
};
