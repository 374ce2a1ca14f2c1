import { expect, test } from 'vitest';
import { exampleText } from '../src/app/rules.ts';
import { FAMILIES } from '../src/engine/rules/index.ts';
import { ACTION_BY_LEVEL } from '../src/engine/rules/policy.ts';
import { jsonSchemaOf, TOOLS } from '../src/model/mcp-contract.ts';

// `npm run generate` rewrites these files; this test fails when one is stale.

test.each(Object.entries(TOOLS))('the contract of %s is current', async (name, tool) => {
  for (const side of ['input', 'output']) {
    const schema = `${JSON.stringify(jsonSchemaOf(tool[side]), null, 2)}\n`;
    await expect(schema).toMatchFileSnapshot(`../contracts/guard-mcp.v1/${name}.${side}.json`);
  }
});

function ruleSection({ id, severity, does, why, safer, examples, nearMisses }) {
  const block = (list) => ['```', ...list.map(exampleText), '```'].join('\n');
  return [
    `### ${id}`,
    `**${severity}** (${ACTION_BY_LEVEL.balanced[severity]} by default). The call ${does}. ${why}`,
    `Safer: ${safer.advice} For example, \`${safer.command}\`.`,
    `Fires on:\n\n${block(examples)}`,
    `Does not fire on:\n\n${block(nearMisses)}`,
  ];
}

test('the rule reference is current', async () => {
  const sections = Object.entries(FAMILIES).flatMap(([title, rules]) => [`## ${title}`, ...rules.flatMap(ruleSection)]);
  const introduction =
    'Generated from `src/engine/rules/families` by `npm run generate`. The examples are judged in [static mode](cli.md#static-mode), from `/home/dev/app`. [Policy](policy.md) says how a severity becomes an action.';
  await expect(`${['# Rules', introduction, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../docs/rules.md');
});
