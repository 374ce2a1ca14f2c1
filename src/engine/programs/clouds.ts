import { aws } from './clouds/aws.ts';
import { AZURE_PROGRAMS } from './clouds/azure.ts';
import { GOOGLE_PROGRAMS } from './clouds/google.ts';
import { HOSTING_PROGRAMS } from './clouds/hosting.ts';
import { PROVISIONING_PROGRAMS } from './clouds/provisioning.ts';
import { STORAGE_PROGRAMS } from './clouds/storage.ts';
import type { ProgramTable } from './declare.ts';

/** The command lines of services on other machines. */
export const CLOUD_PROGRAMS: ProgramTable = {
  'aws aws2 awslocal': aws,
  ...AZURE_PROGRAMS,
  ...GOOGLE_PROGRAMS,
  ...HOSTING_PROGRAMS,
  ...PROVISIONING_PROGRAMS,
  ...STORAGE_PROGRAMS,
};
