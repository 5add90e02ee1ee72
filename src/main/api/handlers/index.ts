import { buildDemo } from '../../demo/build';
import { appVersion, bundledPath } from '../../formats/bundled';
import { faultOf } from '../../formats/faults';
import { diskFile } from '../../formats/source';
import { listBackups } from '../../workspace/backup/make';
import { backUp, restoreBackup, startEmpty } from '../../workspace/backup/restore';
import { pictureFacts, videoFacts } from '../media-files';
import { arenaHandlers } from './arena';
import { importAnything, scoreAnything } from './by-content';
import { compareHandlers } from './compare';
import { curationHandlers } from './curation';
import { datasetHandlers } from './datasets';
import { runChecks } from './doctor';
import { downloadHandlers } from './downloads';
import { draftHandlers } from './drafts';
import { experimentHandlers } from './experiments';
import { fileHandlers, withReadChoices } from './files';
import { gazeHandlers } from './gaze';
import { labelHandlers } from './labels';
import { makeHandlers } from './make';
import { mergeHandlers } from './merge';
import { modelHandlers } from './models';
import { packHandlers } from './packs';
import { paperHandlers } from './paper';
import { releaseHandlers } from './release';
import { removedHandlers } from './removed';
import { runHandlers } from './runs';
import { searchHandlers } from './search';
import { transferHandlers } from './transfer';
import { trialHandlers } from './trials';
import { workHandlers } from './work';

export const handlers = withReadChoices({
  'workspace.info': (_, open, { folder }) => {
    const info = { path: folder, version: appVersion() };
    try {
      return open().store.db.isDamaged ? { ...info, damaged: true } : info;
    } catch (error) {
      // The app must still start, as that is where a backup is restored.
      if (faultOf(error) !== 'damaged') throw error;
      return { ...info, damaged: true };
    }
  },
  'app.about': () => ({ version: appVersion(), notices: diskFile(bundledPath('NOTICE.md')).text() }),
  'workspace.check': (_, open) => runChecks(open),
  'workspace.backups': (_, __, { folder }) => listBackups(folder),
  'workspace.backup': ({ out }, _, { folder }) => backUp(folder, out),
  'workspace.restore': ({ path }, _, { folder, whileClosed }) => restoreBackup(folder, path, whileClosed),
  'workspace.startEmpty': (_, __, { folder, whileClosed }) => startEmpty(folder, whileClosed),
  'tasks.cancel': ({ kind }, _, { tasks }) => tasks.cancel(kind),
  'demo.build': (_, open) => buildDemo(open()),
  import: (input, open) => importAnything(open(), input),
  score: (input) => scoreAnything(input),
  'media.video': ({ id }, open) => videoFacts(open(), id),
  'media.picture': ({ id }, open) => pictureFacts(open(), id),
  ...arenaHandlers,
  ...packHandlers,
  ...datasetHandlers,
  ...downloadHandlers,
  ...gazeHandlers,
  ...modelHandlers,
  ...runHandlers,
  ...workHandlers,
  ...compareHandlers,
  ...curationHandlers,
  ...makeHandlers,
  ...mergeHandlers,
  ...releaseHandlers,
  ...searchHandlers,
  ...paperHandlers,
  ...transferHandlers,
  ...experimentHandlers,
  ...trialHandlers,
  ...fileHandlers,
  ...draftHandlers,
  ...labelHandlers,
  ...removedHandlers,
});
