// Has a model draft questions on a brief, and says what came of them.
import type { DraftReport, TableForm } from '../../../../shared/curation/make-api';
import { draftedText } from '../../../../shared/curation/making';
import { useApi } from '../../../api/queries';
import { href } from '../../../app/route';
import { useDraft } from '../../../ui/drafts';
import { Fold } from '../../../ui/Fold';
import { LinesField } from '../../../ui/Form';
import { ModelStep } from './ModelStep';
import { Step } from './parts';
import type { PanelProps } from './state';

const DROPPED_SHOWN = 100;

function Report({ dataset, report }: { dataset: string; report: DraftReport }) {
  const { drafted, flagged, dropped } = report;
  const review = (state: 'unreviewed' | 'flagged', words: string) => (
    <a className="button" href={href('curate', dataset, { tab: 'review', state })}>
      {words}
    </a>
  );
  return (
    <Step title="Drafted so far">
      <p>{draftedText(report)}</p>
      <div className="row wrap">
        {drafted > flagged.length && review('unreviewed', 'Review the drafts')}
        {flagged.length > 0 && review('flagged', 'Review the flagged')}
      </div>
      {dropped.length > 0 && (
        <Fold title={dropped.length > DROPPED_SHOWN ? `The first ${DROPPED_SHOWN} dropped` : 'Dropped'} values={[]}>
          {dropped.slice(0, DROPPED_SHOWN).map(({ media, question, reason }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a duplicate may be dropped twice in the same words
            <p key={index} className="dropped-draft">
              {question}
              <small>
                {media}: {reason}
              </small>
            </p>
          ))}
        </Fold>
      )}
    </Step>
  );
}

export function BriefPanel({ table, ...props }: PanelProps & { table: TableForm }) {
  const { dataset } = props;
  const [brief, setBrief] = useDraft('make/brief', '', dataset);
  const report = useApi('make.drafts', { dataset }).data;
  return (
    <>
      <section className="make-step">
        <LinesField
          label="What should the questions be about?"
          placeholder="The order in which the cook uses tools and ingredients"
          rows={4}
          value={brief}
          onChange={setBrief}
        />
        <div className="row">
          <ModelStep
            {...props}
            step="drafts"
            title="Draft questions"
            about="One model sees each file and writes multiple-choice questions. Another answers them from their evidence, and again without it. Drafts that it gets wrong, or can answer blind, are flagged."
            brief={brief.trim()}
            tasks={table.facets.find(({ name }) => name === 'task')?.values}
            seeded
          />
        </div>
      </section>
      {report && report.media > 0 && <Report dataset={dataset} report={report} />}
    </>
  );
}
