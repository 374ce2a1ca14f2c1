import { type ProgramTable, program, verbs } from './declare.ts';

const PUBLISHES = 'resource.publish';

/** The tools that put a package into a registry or a store, or take one out, and do nothing else that we follow. */
export const PUBLISHING_PROGRAMS: ProgramTable = {
  'cpan-upload': program(
    { valued: '-u --user -p --password -d --directory -c --config', flags: '-v --verbose -h', dryRun: '-h' },
    PUBLISHES,
  ),
  'dput dput-ng dupload': program(
    { valued: '-c --config --to', dryRun: '-s --simulate -o --check-only --no -h' },
    PUBLISHES,
  ),
  'dzil minil milla mi6': verbs({ 'release|upload': PUBLISHES }),
  'fez hackage-cli quetz-client rattler-build devpi': verbs({ 'upload|push': PUBLISHES }),
  gleam: verbs({ publish: PUBLISHES, 'hex retire|revert': PUBLISHES }),
  'nimble alr scarb forc wally pesde spago dune-release scala-cli wasm-pack wasmer wkg ohpm mcp-publisher': verbs({
    publish: PUBLISHES,
  }),
  'opam-publish': program({}, PUBLISHES),
  jreleaser: verbs({ 'release|full-release|deploy|publish': PUBLISHES }),
  melos: verbs({ 'publish --no-dry-run': PUBLISHES }),
  'beachball tfx apm ppm': verbs({ 'publish|unpublish': PUBLISHES, 'extension publish|unpublish': PUBLISHES }),
  haxelib: verbs({ submit: PUBLISHES }),
  paket: verbs({ push: PUBLISHES }),
  buf: verbs({ push: PUBLISHES, 'registry * delete': 'resource.infrastructure' }),
  'snapcraft charmcraft': verbs({ 'upload|release|promote|close': PUBLISHES }),
  'package_cloud fury gemfury': verbs({ 'push|yank': PUBLISHES }),
  pdk: verbs({ release: PUBLISHES }),
  'web-ext': verbs({ sign: PUBLISHES }),
  'chrome-webstore-upload': verbs({ publish: PUBLISHES, 'upload --auto-publish': PUBLISHES }),
  wingetcreate: verbs({ submit: PUBLISHES, 'update -s|--submit': PUBLISHES }),
};
