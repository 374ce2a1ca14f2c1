import { scanVerdictOn } from '../../scanner/artifact-verdict.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import type { HarnessSurvey } from './survey.ts';

export function withVerdicts(home: GuardHome, found: HarnessSurvey): HarnessSurvey {
  return {
    ...found,
    artifacts: found.artifacts.map((artifact) => ({ ...artifact, scan: scanVerdictOn(artifact, home.userHome) })),
  };
}
