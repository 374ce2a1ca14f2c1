import { cookies } from './detectors/cookies.ts';
import { redisUsers, relayLogins, snmpCommunities, userLists } from './detectors/credential-files.ts';
import { passwordHashes, pgpassLines, sqlPasswords } from './detectors/databases.ts';
import { namedFields } from './detectors/fields.ts';
import { privateAddresses } from './detectors/ip-addresses.ts';
import { authorizationHeaders, loginCalls, passwordArguments, passwordFlags } from './detectors/logins.ts';
import { privateKeys, puttyKeys } from './detectors/private-keys.ts';
import { markedRecords, secretData } from './detectors/records.ts';
import { queryResults, sqlDumps } from './detectors/rows.ts';
import { dataSourceNames, signedUrls, urlLogins } from './detectors/urls.ts';
import { vendorKeys } from './detectors/vendor-keys.ts';
import type { KeywordReader } from './keyword-search.ts';

/** These find what is a credential by its shape alone. */
export const ISSUED_READERS: readonly KeywordReader[] = [privateKeys, puttyKeys, vendorKeys];

/** Where two find the same text, the earlier one names its kind. */
export const ALL_READERS: readonly KeywordReader[] = [
  ...ISSUED_READERS,
  authorizationHeaders,
  urlLogins,
  dataSourceNames,
  passwordFlags,
  loginCalls,
  passwordArguments,
  passwordHashes,
  pgpassLines,
  sqlPasswords,
  userLists,
  relayLogins,
  redisUsers,
  snmpCommunities,
  namedFields,
  sqlDumps,
  queryResults,
  signedUrls,
  cookies,
  markedRecords,
  secretData,
  privateAddresses,
];
