import { ALNUM, BASE64, type Format, HEX, URL_SAFE } from './format.ts';

/** Keys to source hosts, registries, builds and monitoring. */
export const DEVELOPMENT_FORMATS: readonly Format[] = [
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/nuget.yml
  { kind: 'nuget-key', prefixes: ['oy2'], body: '[a-z0-9]{43}' },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/dockerhub.yml
  { kind: 'docker-token', prefixes: ['dckr_pat_', 'dckr_oat_'], body: `${URL_SAFE}{24,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/dynatrace.yml
  { kind: 'dynatrace-token', prefixes: ['dt0c01.'], body: `${ALNUM}{24}\\.${ALNUM}{64,}` },
  // https://github.com/mongodb/kingfisher/blob/1879479/crates/kingfisher-rules/data/rules/posthog.yml
  { kind: 'posthog-key', prefixes: ['phx_'], body: `${ALNUM}{40,}` },
  // https://github.com/mongodb/kingfisher/blob/701508d/crates/kingfisher-rules/data/rules/sonarqube.yml
  { kind: 'sonar-token', prefixes: ['squ_', 'sqp_', 'sqa_'], body: `${HEX}{40,}` },
  // https://github.com/mongodb/kingfisher/blob/28b784f/crates/kingfisher-rules/data/rules/circleci.yml
  { kind: 'circleci-token', prefixes: ['CCIPAT_'], body: `${ALNUM}{22}_${HEX}{40,}` },
  // https://github.com/mongodb/kingfisher/blob/701508d/crates/kingfisher-rules/data/rules/buildkite.yml
  { kind: 'buildkite-token', prefixes: ['bkua_'], body: `${HEX}{40,}` },
  // https://github.com/mongodb/kingfisher/blob/28b784f/crates/kingfisher-rules/data/rules/bitbucket.yml
  { kind: 'bitbucket-token', prefixes: ['ATCTT3'], body: '[\\w=-]{90,}' },
  // https://github.com/mongodb/kingfisher/blob/28b784f/crates/kingfisher-rules/data/rules/bitbucket.yml
  { kind: 'bitbucket-token', prefixes: ['ATBB'], body: `${ALNUM}{24}[0-9A-F]{8}` },
  // https://github.com/mongodb/kingfisher/blob/28b784f/crates/kingfisher-rules/data/rules/bitbucket.yml
  { kind: 'bitbucket-token', prefixes: ['BBDC-'], body: `${BASE64}{44,}` },

  // All from here on: https://github.com/gitleaks/gitleaks/blob/0049b04/config/gitleaks.toml
  // An app's token may be its id and a JWT: https://www.npmjs.com/package/@secretlint/secretlint-rule-preset-recommend/v/13.1.0
  {
    kind: 'github-token',
    prefixes: ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_'],
    body: `(?:\\d{1,20}_eyJ${URL_SAFE}{8,}|${ALNUM}{30,})`,
  },
  { kind: 'github-token', prefixes: ['github_pat_'], body: '\\w{40,}' },
  {
    kind: 'gitlab-token',
    prefixes: [
      'glpat-',
      'gldt-',
      'glrt-',
      'glptt-',
      'glcbt-',
      'glffct-',
      'glft-',
      'glimt-',
      'glagent-',
      'gloas-',
      'glsoat-',
      'GR1348941',
    ],
    body: `${URL_SAFE}{20,}(?:\\.\\w+){0,2}`,
  },
  { kind: 'npm-token', prefixes: ['npm_'], body: `${ALNUM}{36,}` },
  { kind: 'pypi-token', prefixes: ['pypi-AgE'], body: `${URL_SAFE}{50,}` },
  { kind: 'rubygems-key', prefixes: ['rubygems_'], body: `${HEX}{48,}` },
  { kind: 'artifactory-key', prefixes: ['AKCp'], body: `${ALNUM}{60,}` },
  { kind: 'grafana-token', prefixes: ['glsa_', 'glc_'], body: '[\\w+/=]{32,}' },
  { kind: 'sentry-token', prefixes: ['sntrys_', 'sntryu_'], body: '[\\w+/=]{40,}' },
  { kind: 'newrelic-key', prefixes: ['NRAK-', 'NRII-'], body: '[A-Za-z0-9-]{27,}' },
  { kind: 'atlassian-token', prefixes: ['ATATT3'], body: '[\\w=-]{100,}' },
  { kind: 'linear-key', prefixes: ['lin_api_'], body: `${ALNUM}{40,}` },
  { kind: 'postman-key', prefixes: ['PMAK-'], body: `${HEX}{24}-${HEX}{34,}` },
  { kind: 'artifactory-key', prefixes: ['cmVmd'], body: `${ALNUM}{59}` },
  { kind: 'clojars-token', prefixes: ['CLOJARS_'], body: `${ALNUM}{60,}` },
  { kind: 'grafana-token', prefixes: ['eyJrIjoi'], body: `${ALNUM}{70,}={0,3}(?!\\.eyJ)` },
  { kind: 'harness-key', prefixes: ['pat.', 'sat.'], body: `${URL_SAFE}{22}\\.${ALNUM}{24}\\.${ALNUM}{20,}` },
  { kind: 'infracost-key', prefixes: ['ico-'], body: `${ALNUM}{32}` },
  { kind: 'octopus-key', prefixes: ['API-'], body: '[A-Z0-9]{26,31}' },
  { kind: 'readme-key', prefixes: ['rdme_'], body: `${ALNUM}{70,}` },
  { kind: 'sourcegraph-token', prefixes: ['sgp_'], body: '(?:(?:[0-9a-fA-F]{16}|local)_)?[0-9a-fA-F]{40,}' },
];
