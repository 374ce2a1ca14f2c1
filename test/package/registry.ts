import { realpathSync } from 'node:fs';
import { execaSync } from 'execa';
import which from 'which';

const npmSetting = (name) => execaSync('npm', ['config', 'get', name]).stdout;

export const NPM = realpathSync(which.sync('npm'));

/** All that a scratch npm learns from this machine is how to reach the registry. */
export const REGISTRY_ENV = {
  npm_config_registry: npmSetting('registry'),
  npm_config_cache: npmSetting('cache'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
};
