import { networkInterfaces } from 'node:os';

if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
  throw new Error('Run these tests with "npm run test:e2e", which cuts off the network.');
}
