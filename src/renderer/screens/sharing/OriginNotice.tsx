// Says on a run's page that it is a shard, was merged, or came in a bundle, and offers the next step.
import { useState } from 'react';
import type { RunDetail } from '../../../shared/runs';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/states';
import { relink } from '../datasets/actions';
import { MergeDialog } from './MergeDialog';
import { ReproduceDialog } from './ReproduceDialog';

function Bundled({ run, file }: { run: RunDetail; file: string }) {
  const [isOpen, setOpen] = useState(false);
  const models = useApi('models.list', {}).data;
  const { missing = 0, downloadable } =
    useApi('datasets.list', {}).data?.find(({ name }) => name === run.dataset) ?? {};
  const lacksMedia = missing > 0 && !downloadable;
  const actions = (
    <>
      {lacksMedia && <Button onClick={() => relink(run.dataset)}>Find the media…</Button>}
      {!run.imported && <Button onClick={() => setOpen(true)}>Reproduce…</Button>}
    </>
  );
  return (
    <>
      <Notice tone="info" action={actions}>
        These replies came in the bundle {file}.
        {lacksMedia && ` ${count(missing, 'media file is', 'media files are')} not here, and the scores need none.`}
      </Notice>
      {isOpen && models && <ReproduceDialog run={run} models={models} onClose={() => setOpen(false)} />}
    </>
  );
}

function Shard({ shard }: { shard: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Notice tone="info" action={<Button onClick={() => setOpen(true)}>Merge shards…</Button>}>
        This is shard {shard}, so its scores cover only a part of the questions.
      </Notice>
      {isOpen && <MergeDialog onClose={() => setOpen(false)} />}
    </>
  );
}

export function OriginNotice({ run }: { run: RunDetail }) {
  const [{ bundle }, { shard }] = [run.origin, run.settings];
  if (!bundle && typeof shard !== 'string') return null;
  return (
    <div className="run-error">
      {bundle ? <Bundled run={run} file={bundle.file} /> : <Shard shard={String(shard)} />}
    </div>
  );
}
