import { messageOf } from '../../model/errors.ts';

/** Runs work that must never break the agent's turn. Returns a notice if it fails, and nothing if it succeeds. */
export function asSideWork(what: string, work: () => void): string[] {
  try {
    work();
    return [];
  } catch (error) {
    return [`Could not ${what}: ${messageOf(error)}`];
  }
}
