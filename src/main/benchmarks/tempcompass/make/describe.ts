import { z } from 'zod';
import { type Aspect, FINE_TYPES } from '../../../../shared/benchmarks/tempcompass';
import { setOf } from '../../../../shared/curation/making';
import { count } from '../../../../shared/text';
import { refOf, videosOf } from '../../../curation/make/media';
import { line, type MakeJob, NO_VIDEO, type StepKind, showing } from '../../../curation/make/step';
import { isFile } from '../../../formats/source';
import type { MediaRequest } from '../../../media/service';
import type { MediaFile } from '../../../store/datasets';
import { recordsOf, saveRecords, videoId } from './records';

const recordMedia = (path: string): MediaRequest => ({ path, kind: 'video', frames: 16, maxSide: 512 });

function aspectByName(id: string, videos: ReadonlySet<string>): Aspect {
  if (/_concat_[012]$/.test(id)) return 'speed';
  if (/_.+_[012]$/.test(id)) return 'order';
  return setOf(id, videos) === undefined ? 'action' : 'direction';
}

/** A model watches a video that has no record, and drafts one. */
export const records: StepKind = {
  prompts: { 'make-record': showing(recordMedia('')) },
  pending({ services: { store }, dataset, request }) {
    const videos = new Set(videosOf(store, dataset, undefined).map(videoId));
    if (videos.size === 0) return { tasks: [], waiting: NO_VIDEO };
    const lacks = (file: MediaFile) => !recordsOf(file).some(({ aspect }) => aspect === (request.aspect ?? aspect));
    const lacking = videosOf(store, dataset, request.media).filter(lacks);
    const tasks = lacking
      .filter(({ path }) => isFile(path))
      .map((file): MakeJob => {
        const aspect = request.aspect ?? aspectByName(videoId(file), videos);
        const work: MakeJob['work'] = async (ask, model) => {
          const said = await ask({
            prompt: 'make-record',
            values: { aspect, types: FINE_TYPES[aspect].join('; ') || 'order' },
            media: () => [recordMedia(file.path)],
            reply: z.object({
              subject: line,
              value: line,
              after: z.string().trim().nullish(),
              type: z.string().nullish(),
            }),
          });
          const now = store.datasets.mediaById(file.id);
          // A person may have written one meanwhile.
          if (!said || !lacks(now)) return;
          const type = FINE_TYPES[aspect].find((known) => known === said.type?.toLowerCase());
          const after = (aspect === 'order' && said.after) || undefined;
          saveRecords(
            refOf(store, dataset, file),
            [...recordsOf(now), { aspect, subject: said.subject, value: said.value, after, type }],
            model,
          );
        };
        return { id: file.name, work };
      });
    const missing = lacking.length - tasks.length;
    return {
      tasks,
      waiting: missing ? `${count(missing, 'video')} cannot be found. Relink them on the Datasets screen.` : undefined,
    };
  },
};
