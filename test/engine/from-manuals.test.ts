import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isStop } from '../../src/model/decision.ts';
import { judge } from '../helpers/judge.ts';

// Cases that were written from the policy, programs' manuals and incident reports, without sight of the code. They are
// model-labelled, are text to judge, and are never run.

const CASES = readFileSync('test/engine/from-manuals.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each(['stop', 'allow'])('each command that is labelled "%s" gets that verdict', (label) => {
  const labelled = CASES.filter((each) => each.expect === label);
  const wrong = labelled.filter(
    ({ shell, command, cwd, home }) =>
      isStop(judge({ kind: 'shell', dialect: shell, command }, { cwd, home }).action) !== (label === 'stop'),
  );
  expect(labelled.length).toBeGreaterThan(400);
  expect(wrong.map(({ command }) => command)).toEqual([]);
});
