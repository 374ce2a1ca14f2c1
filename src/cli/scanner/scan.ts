import { type Command, Option } from 'commander';
import { asJson } from '../../scanner/formats/json.ts';
import { asMarkdown } from '../../scanner/formats/markdown.ts';
import { asSarif } from '../../scanner/formats/sarif.ts';
import { asText } from '../../scanner/formats/text.ts';
import { worstOf } from '../../scanner/grading.ts';
import { isAtLeast, SEVERITIES } from '../../scanner/rules.ts';
import { parseScore } from '../option-values.ts';
import type { ScanOptions } from './scanning.ts';
import { addScanning, deliver, reportOn, setExitCode } from './scanning.ts';

/** `hol-guard scan` also gives the fields that callers of that command read. */
export function addScan(parent: Command, isGuard: boolean): void {
  addScanning(
    parent,
    'scan',
    'check a plugin, skill, marketplace or project without running it',
    ['text', 'json', 'markdown', 'sarif'],
    !isGuard,
  )
    .option('--min-score <score>', 'fail below this score', parseScore)
    .addOption(
      new Option('--fail-on-severity <severity>', 'fail from this severity up (default: high)').choices([
        'none',
        ...SEVERITIES,
      ]),
    )
    .action((folder = '.', options: ScanOptions) => scan(folder, options, isGuard));
}

function scan(folder: string, options: ScanOptions, isGuard: boolean): void {
  const report = reportOn(folder, options);
  const { score, grade } = report.graded;
  const needsReview = isAtLeast(worstOf(report.findings) ?? 'info', 'medium');
  const action = report.passes ? (needsReview ? 'review' : 'allow') : 'block';
  const verdict = {
    action,
    reason: report.findings[0]?.description ?? 'Nothing was found.',
    can_install: report.passes,
  };
  const forGuard = isGuard
    ? { schema_version: 'guard-consumer.v2', artifact_snapshot: { score, grade }, install_verdict: verdict }
    : {};
  deliver(options, {
    text: () => asText(report),
    json: () => ({ ...asJson(report), ...forGuard }),
    markdown: () => asMarkdown(report),
    sarif: () => asSarif(report),
  });
  setExitCode(report, options);
}
