import { Redactor } from '../redact/redactor.ts';
import { stopMessage, summaryOf } from './messages.ts';
import { staticSituation, verdictOn } from './verdict.ts';

/** Commands of the kinds that agents run all day. They are only judged. */
const TYPICAL_COMMANDS = [
  'cd src && git status --short | head -n 5; npm test 2>&1 | tail -20',
  'for f in *.ts; do grep -n "x" "$f" || echo "${f%.ts}"; done > /tmp/out.txt',
  'git commit -m "$(cat <<\'EOF\'\nSubject\nEOF\n)" && git push -u origin topic',
  'if [ -f a ]; then X=$(find . -name "*.md" | wc -l); fi; sed -n 1,5p a; ls -la; mkdir -p b; cp a b/',
  'curl -s https://example.com | python3 -c "import json, sys; print(json.load(sys.stdin))"; gh pr view 1',
  'rm -rf dist src; git reset --hard; cat .env',
];

/** Exercises the review without touching the disk, so that V8 has compiled it by the time its cache is saved. */
export function warmUpReview(): void {
  const situation = staticSituation('/home/dev/app', '/home/dev');
  const redactor = new Redactor(() => new Uint8Array(1));
  const calls = [
    ...TYPICAL_COMMANDS.map((command) => ({ kind: 'shell', dialect: 'bash', command }) as const),
    { kind: 'read', path: 'a.ts' },
    { kind: 'edit', path: 'a.json', replacements: [{ before: 'a', after: 'b' }] },
    { kind: 'external', tool: 'WebFetch', input: { url: 'https://example.com/documentation-index' } },
  ] as const;
  for (const call of calls) {
    const verdict = verdictOn(call, situation);
    redactor.text(summaryOf(call, verdict));
    for (const finding of verdict.findings) stopMessage(finding, (text) => text);
  }
}
