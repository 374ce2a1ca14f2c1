import { harnessNamed } from '../catalog/index.ts';
import type { Harness } from '../harnesses/harness.ts';
import { HARNESSES } from '../harnesses/index.ts';
import type { ProjectSite, UserSite } from '../harnesses/install/folders.ts';
import type { Guard } from './guard.ts';

/** The harness that a user named, or else all of them. */
export function harnessesNamed(name: string | undefined): Harness[] {
  return name === undefined ? Object.values(HARNESSES) : [harnessCalled(name)];
}

export function harnessCalled(name: string): Harness {
  return HARNESSES[harnessNamed(name)];
}

export function userSiteOf({ userHome, caller }: Guard): UserSite {
  return { home: userHome, env: caller.env };
}

export function projectSiteOf(guard: Guard, workspace: string): ProjectSite {
  return { ...userSiteOf(guard), workspace };
}
