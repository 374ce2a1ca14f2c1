import { CATALOG } from '../../catalog/index.ts';

const TOOL_FOLDERS = ['.config', '.docker', '.cargo', '.m2', '.git'];
const USUAL_FOLDERS = [...TOOL_FOLDERS, ...CATALOG.map(({ userFolder }) => userFolder)];

/** True for well-known folders, which people copy into without a trailing slash. */
export function isUsuallyFolder(path: string): boolean {
  return USUAL_FOLDERS.some((folder) => path.endsWith(`/${folder}`));
}
