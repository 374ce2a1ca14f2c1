import { afterAll, vi } from 'vitest';

// Test files share a worker, so a clock that one has set must not reach the next.
afterAll(() => {
  vi.useRealTimers();
});
