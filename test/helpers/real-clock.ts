import { afterAll, vi } from 'vitest';

// As in a sandbox, so that a command prints the same times whether or not it has a process of its own.
process.env.TZ = 'UTC';

// Test files share a worker, so a clock that one has set must not reach the next.
afterAll(() => {
  vi.useRealTimers();
});
