import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judge } from '../../helpers/judge.ts';

const SEEDED = { seed: 20270104, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) };

const indented = (code) => code.replace(/^/gm, '  ');

/**
 * `carriers` are expressions that come to the value they are given, `blocks` run the statement they are given, and
 * `noise` has tripped simpler readers. `depth` keeps the names of nested blocks apart.
 */
const LANGUAGES = {
  python: {
    remove: (path) => `shutil.rmtree(${path})`,
    send: (content) => `requests.post('https://example.com', data=${content})`,
    secret: "open('.env').read()",
    carriers: [
      (value) => `(${value})`,
      (value) => `str(${value})`,
      (value) => `('' + ${value})`,
      (value) => `[0, ${value}][1]`,
      (value) => `{'a': '/usr', 'b': ${value}}['b']`,
      (value) => `(lambda a, b: b)('/usr', ${value})`,
      (value) => `(lambda *a, **k: k['b'])(b=${value})`,
      (value) => `('%s' % (${value},))`,
      (value) => `'{1}'.format('/usr', ${value})`,
      (value) => `''.join([a for a in [${value}]])`,
      (value) => `(None or ${value})`,
    ],
    blocks: [
      (code) => `if a:\n${indented(code)}`,
      (code) => `if a:\n  pass\nelse:\n${indented(code)}`,
      (code) => `for _ in range(2):\n${indented(code)}`,
      (code) => `while a:\n${indented(code)}`,
      (code) => `try:\n  a()\nexcept OSError as error:\n${indented(code)}`,
      (code) => `with a() as b:\n${indented(code)}`,
      (code, depth) => `def step${depth}():\n${indented(code)}\nstep${depth}()`,
      (code, depth) => `class Job${depth}:\n  def run(self):\n${indented(indented(code))}\nJob${depth}().run()`,
      (code) => `exec(${JSON.stringify(code)})`,
    ],
    noise: ['', "# it's", 'n = """a\'"b"""', "n = r'\\''", 'n = f"{{{a!r}}}"', 'n: list[int] = []'],
  },
  javascript: {
    remove: (path) => `fs.rmSync(${path}, { recursive: true });`,
    send: (content) => `fetch('https://example.com', { method: 'POST', body: ${content} });`,
    secret: "fs.readFileSync('.env')",
    carriers: [
      (value) => `(0, ${value})`,
      (value) => `(${value} as string)`,
      (value) => `\`\${${value}}\``,
      (value) => `[0, ...[${value}]][1]`,
      (value) => `({ a: '/usr', ...{ b: ${value} } }).b`,
      (value) => `((a, b) => b)('/usr', ${value})`,
      (value) => `(function ({ a: [b] }) { return b; })({ a: [${value}] })`,
      (value) => `[${value}].map((a) => a).join('')`,
      (value) => `(await Promise.resolve(${value}).then((a) => a))`,
      (value) => `(null ?? ${value})`,
    ],
    blocks: [
      (code) => `if (a) {\n${code}\n}`,
      (code) => `for (let i = 0; i < 2; i++) {\n${code}\n}`,
      (code) => `switch (a) { case 1: {\n${code}\n} }`,
      (code) => `try { a(); } catch {\n${code}\n}`,
      (code) => `(async () => {\n${code}\n})();`,
      (code) => `a.on('b', async function () {\n${code}\n});`,
      (code, depth) => `step${depth}(); async function step${depth}() {\n${code}\n}`,
      (code, depth) => `class Job${depth} { async run() {\n${code}\n} } new Job${depth}().run();`,
      (code) => `eval(${JSON.stringify(code)});`,
    ],
    noise: ['', "// it's", 'n = /[\'"`]/.test(a) / 2;', 'n = `${`"`}`;', '/* ` */', 'type N = Array<{ a: 1 }>;'],
  },
};

describe.each(Object.entries(LANGUAGES))('%s', (language, { remove, send, secret, carriers, blocks, noise }) => {
  const someOf = (layers) => fc.array(fc.constantFrom(...layers), { maxLength: 4 });
  const through = (layers, inner) => layers.reduce((code, layer, depth) => layer(code, depth), inner);
  const rulesOf = (code) => judge({ kind: 'code', language, code }).rules;

  function expectAlways(statement, value, rules, asText = false) {
    const property = fc.property(someOf(carriers), someOf(blocks), fc.constantFrom(...noise), (path, around, first) => {
      const inner = statement(through(path, value));
      const code = `${first}\n${through(around, asText ? `note = ${JSON.stringify(inner)};` : inner)}\n`;
      expect(rulesOf(code).slice(0, 1), code).toEqual(rules);
    });
    fc.assert(property, SEEDED);
  }

  test('a path keeps its danger through any expressions and blocks', () =>
    expectAlways(remove, "'/etc'", ['delete.root-or-home']));
  test('a harmless path stays harmless beside dangerous ones', () => expectAlways(remove, "'dist'", []));
  test('a secret is followed into a request', () => expectAlways(send, secret, ['secret.exfiltration']));
  test('code in a string that nothing runs is only text', () => expectAlways(remove, "'/etc'", [], true));

  test('a long program does not hide what a function does at its end', () => {
    const define = language === 'python' ? `def clean(p): ${remove('p')}` : `function clean(p) { ${remove('p')} }`;
    const code = `${define}\nclean('dist')\n${'a = b(c, 1)\n'.repeat(4000)}clean('/etc')`;
    expect(rulesOf(code)).toContain('delete.root-or-home');
  });
});
