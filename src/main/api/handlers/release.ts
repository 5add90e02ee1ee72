import { cardMarkdown } from '../../../shared/curation/release-card';
import { pageOf } from '../../../shared/datasets';
import { verifyFolder } from '../../curation/release/checksums';
import { exportRelease } from '../../curation/release/export';
import { exportLimits } from '../../curation/release/prepare';
import { scoreSubmission } from '../../curation/release/score';
import { cardOf, changesOf, freeze, releasesOf } from '../../curation/release/versions';
import type { Handlers } from './types';

export const releaseHandlers: Handlers<'release.'> = {
  'release.list': ({ dataset }, open) => releasesOf(open(), dataset).cards(),
  'release.card': async (input, open) => {
    const card = await cardOf(open(), input);
    return { card, markdown: cardMarkdown(card) };
  },
  'release.changes': (input, open) => {
    const { since, changes } = changesOf(open(), input);
    return { since, ...pageOf(changes, input, (change) => change) };
  },
  'release.freeze': (input, open) => freeze(open(), input),
  'release.export': (input, open) => exportRelease(open(), input),
  'release.limits': (input, open) => exportLimits(open(), input),
  'release.score': (input, open) => scoreSubmission(open(), input),
  'release.verify': ({ path }) => verifyFolder(path),
};
