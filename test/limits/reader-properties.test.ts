import { vi } from 'vitest';

// The readers' properties again, on more inputs than `npm test` has time for.
vi.stubEnv('PROPERTY_RUNS', '1500');
await import('../engine/readers/properties.test.ts');
