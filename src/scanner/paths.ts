import { posix } from 'node:path';
import { anyOf, withFlags } from './patterns.ts';

const OUTSIDE = anyOf(/^\.\.(?:\/|$)/, /^\//, /^~/, /^[a-zA-Z]:/);

const TEST_OR_SAMPLE = withFlags(
  'i',
  anyOf(
    /(?:^|\/)(?:tests?|__tests__|specs?|fixtures?|testdata|examples?|evals?)\//, // tests/a.sh
    /[._-](?:test|spec)\.\w+$/, // a.test.js
    /(?:^|\/)test[_-][^/]*$/, // test_a.py
    /\.(?:example|sample)\b/, // .env.example
  ),
);

/** True for a path, as a manifest gives it, that is absolute or climbs out of its folder. */
export function leavesFolder(path: string): boolean {
  return OUTSIDE.test(posix.normalize(path.replaceAll('\\', '/')));
}

export function isTestOrSample(path: string): boolean {
  return TEST_OR_SAMPLE.test(path);
}
