import type { Operation } from '../../../interpreter/operation.ts';
import { derivedFrom } from '../../../interpreter/value.ts';
import { words } from '../../../word-lists.ts';
import type { FunctionReader, KnownFunction } from '../code-environment.ts';
import { OPAQUE, PARSED_LANGUAGES } from '../code-value.ts';

/** Methods as Python's SDKs name them. JavaScript's have the same words in camel case, or as a command's class. */
const DESTROYS_DATA = `
  delete_bucket delete_objects delete_table delete_dataset delete_db_snapshot delete_db_cluster_snapshot delete_snapshot
  delete_backup delete_backup_vault delete_recovery_point delete_log_group delete_container delete_blobs purge_queue`;
const DESTROYS_INFRASTRUCTURE = `
  terminate_instances delete_db_instance delete_db_cluster delete_stack delete_cluster delete_volume delete_file_system
  delete_function delete_hosted_zone delete_queue delete_topic delete_secret schedule_key_deletion delete_vpc
  delete_load_balancer delete_auto_scaling_group delete_cache_cluster delete_replication_group delete_user_pool
  delete_distribution delete_namespace delete_namespaced_deployment delete_namespaced_stateful_set
  delete_namespaced_persistent_volume_claim delete_persistent_volume delete_repository`;

/** Those names mean this only on an object that one of these libraries made. */
const SDK = /boto|aws-sdk|google[.-]cloud|azure|kubernetes|minio/i;
/** boto3's collections, and its objects that stand for a whole bucket or table. */
const WHOLE_RESOURCE = /\.(?:objects|object_versions)(?:\.all\(\))?$|\.(?:Bucket|Table|bucket|get_bucket)\(\)$/;

function spellings(list: string): string[] {
  return words(list).flatMap((name) => {
    const camel = name.replace(/_(db|[a-z])/g, (_whole, start: string) => start.toUpperCase());
    return [name, camel, `${camel.charAt(0).toUpperCase()}${camel.slice(1)}Command`];
  });
}

function inSdk(operation: Operation, chain = /(?:)/): FunctionReader {
  return (functionCall) => {
    const name = functionCall.receiver?.name ?? '';
    return SDK.test(name) && chain.test(name) ? reports(operation)(functionCall) : undefined;
  };
}

const uploadFile: FunctionReader = ({ invocation, args: [file], option }) => {
  const path = option('Filename') ?? file;
  if (path) invocation.send(derivedFrom(invocation.read(path.value)));
  return OPAQUE;
};

const uploadContent: FunctionReader = ({ invocation, args: [first], option }) => {
  const content = option('Body') ?? first;
  if (content) invocation.send(content.value);
  return OPAQUE;
};

function reports(operation: Operation): FunctionReader {
  return ({ environment, invocation }) => {
    if (!(environment.isProgramFile && environment.isSpeculating)) invocation.act(operation);
    return OPAQUE;
  };
}

/** The SDKs of clouds, forges and Docker. */
export const CLOUD_FUNCTIONS: readonly KnownFunction[] = [
  { onAnyOwner: spellings(DESTROYS_DATA), read: inSdk('resource.data') },
  { onAnyOwner: spellings(DESTROYS_INFRASTRUCTURE), read: inSdk('resource.infrastructure') },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['delete', 'deleteFiles'],
    read: inSdk('resource.data', WHOLE_RESOURCE),
  },
  { names: ['get_repo().delete', 'repos.deleteRelease'], read: reports('resource.repository') },
  { names: ['repos.delete'], read: (call) => call.option('repo') && reports('resource.repository')(call) },
  { names: ['volumes.prune'], onAnyOwner: ['pruneVolumes', 'prune_volumes'], read: reports('resource.volume') },
  { languages: ['python'], onAnyOwner: ['terminate'], read: inSdk('resource.infrastructure') },
  { languages: ['python'], onAnyOwner: ['upload_file', 'upload_from_filename'], read: uploadFile },
  { onAnyOwner: [...spellings('put_object'), 'upload_fileobj', 'upload_from_string'], read: uploadContent },
];
