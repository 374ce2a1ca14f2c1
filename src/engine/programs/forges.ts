import type { Value } from '../interpreter/value.ts';
import { withText } from '../interpreter/value.ts';
import { type Handler, type ProgramTable, printsToken, uploads, verbs } from './declare.ts';
import { request } from './web-request.ts';

const FIELDS = '-f --raw-field -F --field';
/** `name=@file` sends the file's content. */
const FILE_FIELD = /^[^=]*=@(.+)/;

function fileOfField(field: Value): Value[] {
  const file = FILE_FIELD.exec(field.text)?.[1];
  return file ? [withText(field, file)] : [];
}

const api: Handler = (invocation, options, urls) => {
  const fields = options.values(FIELDS);
  const files = [...options.values('--input'), ...fields.flatMap(fileOfField)];
  const sent = [...fields, ...files.map((file) => invocation.read(file))];
  if (fields.some(({ text }) => text === 'private=false' || text === 'visibility=public'))
    invocation.act('resource.repository');
  invocation.print(request(invocation, { method: options.value('-X --method')?.text, urls: urls.slice(0, 1), sent }));
};

const posts: Handler = (invocation, options) => {
  const files = options.values('-F --body-file --notes-file').map((file) => invocation.read(file));
  for (const content of [...files, ...options.values('-b --body -t --title')]) invocation.send(content);
};

const changeVisibility: Handler = (invocation, options) => {
  if (options.value('--visibility')?.text === 'public') invocation.act('resource.repository');
};

export const FORGE_PROGRAMS: ProgramTable = {
  'gh glab tea': verbs(
    {
      api,
      'auth token': printsToken,
      'auth status -t|--show-token': printsToken,
      'repo|project delete': 'resource.repository',
      'repo archive|transfer': 'resource.repository',
      'release delete|delete-asset': 'resource.repository',
      'repo edit': changeVisibility,
      'repo sync --force': 'git.force-push',
      'pr merge --admin': 'resource.repository',
      'issue|gist|secret|variable|ssh-key|gpg-key|codespace|run|label|ci delete|remove': 'resource.infrastructure',
      'repo deploy-key delete': 'resource.infrastructure',
      'gist|snippet create': uploads,
      'release upload|create': (invocation, options, [, ...assets]) => uploads(invocation, options, assets),
      'issue|pr|mr create|comment|edit|review|note': posts,
    },
    {
      valued: `${FIELDS} -R --repo -X --method -H --input -q --jq --json -b --body --title --body-file --notes --notes-file --visibility -d --desc`,
    },
  ),
};
