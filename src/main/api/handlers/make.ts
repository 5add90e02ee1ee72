import { resolve } from 'node:path';
import { saveAction } from '../../benchmarks/streamgaze/make/actions';
import { findEpisodes, saveEpisode } from '../../benchmarks/streamgaze/make/episodes';
import { gazeNotes } from '../../benchmarks/streamgaze/make/notes';
import { generate } from '../../benchmarks/streamgaze/make/questions';
import { recordNotes, saveRecords } from '../../benchmarks/tempcompass/make/records';
import { makeCaptioning } from '../../benchmarks/tempcompass/make/steps';
import { describeSet } from '../../benchmarks/tempcompass/make/story';
import { makingPart } from '../../curation/benchmark';
import { draftReport } from '../../curation/make/drafts/save';
import {
  aboutDataset,
  addMedia,
  createDataset,
  datasetOf,
  listMedia,
  looseMedium,
  mediumDetail,
  refNamed,
} from '../../curation/make/media';
import { removeMedia } from '../../curation/make/remove';
import { makeSet, previewSet } from '../../curation/make/sets';
import { addTypedItem } from '../../curation/make/typed';
import { pendingWork, planWork, startWork } from '../../curation/make/work';
import { diskFile } from '../../formats/source';
import { currentTask } from '../../formats/task';
import { actingAs } from '../../store/changes';
import type { Handlers } from './types';

export const makeHandlers: Handlers<'make.'> = {
  'make.create': (input, open) => createDataset(open().store, input),
  'make.about': ({ dataset }, open) => aboutDataset(open().store, dataset),
  'make.add': (input, open) => addMedia(open(), input),
  'make.remove': (input, open) => removeMedia(open().store, input),
  'make.media': (input, open) => listMedia(open().store, input),
  'make.medium': (input, open) => {
    const medium = refNamed(open().store, input);
    return { ...mediumDetail(open().store, input), ...gazeNotes(medium), ...recordNotes(medium) };
  },
  'make.item': (input, open) => addTypedItem(open(), input),
  'make.open': async ({ path }, open) => looseMedium(open().store, (await open().media.video(resolve(path))).path),
  'make.preview': ({ recipe }, open) => previewSet(open(), recipe, currentTask().signal),
  'make.set': (input, open) => makeSet(open(), input, currentTask().signal, describeSet(input)),
  'make.records': (input, open) => saveRecords(refNamed(open().store, input, 'tempcompass'), input.records),
  'make.captioning': ({ dataset, person, ...request }, open) =>
    actingAs(person, () =>
      makeCaptioning({
        services: open(),
        dataset: datasetOf(open().store, dataset, 'tempcompass'),
        request: { ...request, step: 'formats' },
      }),
    ),
  'make.fixations': (input, open) => findEpisodes(open(), input, currentTask().signal),
  'make.episode': (input, open) => saveEpisode(open(), input),
  'make.action': (input, open) => saveAction(open(), input),
  'make.import': (input, open) => {
    const dataset = open().store.datasets.named(input.dataset);
    return makingPart(dataset, ({ importNotes }) => importNotes)(open(), dataset, diskFile(resolve(input.path)), input);
  },
  'make.generate': (input, open) => actingAs(input.person, () => generate(open(), input)),
  'make.drafts': (input, open) => draftReport(open().store, input),
  'make.pending': (input, open) => pendingWork(open(), input),
  'make.plan': (input, open) => planWork(open(), input),
  'make.start': (input, open) => startWork(open(), input),
};
