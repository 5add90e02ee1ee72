import { WandSparkles } from 'lucide-react';
import { useState } from 'react';
import { GAZE_TASKS, type GazeTask } from '../../../shared/benchmarks/streamgaze';
import type { Generated } from '../../../shared/curation/make-api';
import { madeText } from '../../../shared/curation/making';
import { call } from '../../api/transport';
import { href } from '../../app/route';
import { type PanelProps, useFields } from '../../screens/curate/make/state';
import { Button } from '../../ui/Button';
import { usePerson } from '../../ui/drafts';
import { Checkbox, NumberField } from '../../ui/fields';
import { Notice } from '../../ui/states';

const FILTERED_SHOWN = 200;

export function GeneratePanel({ dataset, medium }: PanelProps) {
  const { name: person } = usePerson();
  const [made, setMade] = useState<Generated>();
  const { draft, change, field } = useFields(
    'generate',
    {
      tasks: Object.keys(GAZE_TASKS),
      seed: null as number | null,
    },
    dataset,
  );
  const generate = async (media?: string) =>
    setMade(await call('make.generate', { dataset, media, tasks: draft.tasks, seed: draft.seed ?? undefined, person }));
  const toggle = (task: string, on: boolean) =>
    change({ tasks: on ? [...draft.tasks, task] : draft.tasks.filter((other) => other !== task) });
  const none = draft.tasks.length === 0;
  return (
    <>
      <div className="row">
        <Button
          look="primary"
          icon={WandSparkles}
          disabled={none || !medium.episodes.some(({ main }) => main)}
          onClick={() => generate(medium.name)}
        >
          Generate questions
        </Button>
        <Button disabled={none} onClick={() => generate()}>
          In every video
        </Button>
      </div>
      {made && (
        <Notice tone="good">
          {madeText(made)} <a href={href('curate', dataset, { tab: 'review', state: 'unreviewed' })}>Review them</a>
        </Notice>
      )}
      <ul className="gaze-tasks" aria-label="Tasks">
        {Object.entries(GAZE_TASKS).map(([task, title]) => {
          const result = made?.tasks.find((other) => other.task === task);
          return (
            <li key={task}>
              <Checkbox checked={draft.tasks.includes(task)} onChange={(on) => toggle(task, on)}>
                {title}
              </Checkbox>
              {result && <span className={`count ${result.questions ? '' : 'warns'}`}>{result.questions}</span>}
              {result?.questions === 0 && <small>Needs {result.needs}.</small>}
            </li>
          );
        })}
      </ul>
      {made?.tasks.some(({ task, questions }) => questions > 0 && task.startsWith('proactive_')) && (
        <small>An alert is one question, and an item in the review for each of its test points.</small>
      )}
      {made && made.filtered.length > 0 && (
        <details>
          <summary>{made.filtered.length} filtered out</summary>
          {made.filtered.slice(0, FILTERED_SHOWN).map(({ task, filter, about }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two can read alike, and the list is only ever replaced whole.
            <p key={index}>
              <span className="tag">{filter}</span>{' '}
              <small>
                {GAZE_TASKS[task as GazeTask]}: {about}
              </small>
            </p>
          ))}
        </details>
      )}
      <NumberField
        label="Seed"
        placeholder="0"
        min={0}
        hint="Generating again leaves alone what you have edited or reviewed."
        {...field('seed')}
      />
    </>
  );
}
