import { lazy } from '../../../model/lazy.ts';
import { dataSecrets } from './data.ts';
import { machineSecrets } from './machine.ts';
import { serviceSecrets } from './services.ts';
import { windowsSecrets } from './windows.ts';

export const WINDOWS_TABLE = lazy(() => windowsSecrets());

/** Each is named only inside a function, so that the hook loads none that a call does not need. */
export const SECRET_TABLES = [
  lazy(() => serviceSecrets()),
  lazy(() => machineSecrets()),
  lazy(() => dataSecrets()),
  WINDOWS_TABLE,
];
