import type { GazeNotes } from '../../../shared/benchmarks/streamgaze-schemas';
import { setParams } from '../../app/route';
import type { Lane, Span } from '../../player/Lanes';

export function gazeLanes(
  { fixations, episodes, actions }: GazeNotes,
  chosen: number | undefined,
  choose: (id: number) => void,
): Lane[] {
  const span = ({ start, end }: { start: number; end: number }, what: string): Span => ({
    ...{ id: `${start} ${end} ${what}`, start, end, at: start },
    title: `${what}, ${start.toFixed(1)} to ${end.toFixed(1)} s`,
  });
  return [
    {
      name: 'Fixations',
      spans: fixations.map((fixation) => ({
        ...span(fixation, fixation.dropped ? `Dropped (${fixation.dropped})` : 'Fixation'),
        tone: fixation.dropped && 'failed',
      })),
    },
    {
      name: 'Episodes',
      spans: episodes.map((episode) => ({
        ...span(episode, episode.main?.name ?? 'No objects yet'),
        ...{
          label: `${episode.checked ? '✓ ' : ''}${episode.main?.name ?? ''}`,
          tone: episode.checked ? 'correct' : undefined,
          current: episode.id === chosen,
          onChoose: () => choose(episode.id),
        },
      })),
    },
    {
      name: 'Actions',
      spans: actions.map((action) => ({
        ...span(action, action.text),
        label: action.text,
        onChoose: () => setParams({ panel: 'actions' }),
      })),
    },
  ];
}
