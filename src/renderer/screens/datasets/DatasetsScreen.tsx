import { FileSpreadsheet, Film, Trash2 } from 'lucide-react';
import type { DatasetSummary } from '../../../shared/datasets';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { desktop } from '../../api/transport';
import { href } from '../../app/route';
import { Button, IconButton } from '../../ui/Button';
import { NumberHeads } from '../../ui/NumberHeads';
import { PageHeader } from '../../ui/Page';
import { scrolls } from '../../ui/scrolling';
import { Loaded } from '../../ui/states';
import { NewDataset } from '../curate/make/NewDataset';
import { chooseAndImport, removeDataset } from './actions';
import { DemoCard } from './DemoCard';
import { ImportMenu } from './ImportMenu';
import './datasets.css';

function Starts() {
  return (
    <div className="starts">
      <DemoCard opens="datasets" />
      <section className="card">
        <Film size={20} />
        <h2>A benchmark</h2>
        <dl>
          <dt>On GitHub</dt>
          <dd>
            <code>llyx97/TempCompass</code>
          </dd>
          <dd>
            <code>Tencent-Hunyuan/VisualNeedle</code>
          </dd>
          <dt>On Hugging Face</dt>
          <dd>
            <code>lmms-lab/TempCompass</code>, for its videos
          </dd>
          <dd>
            <code>danaleee/StreamGaze</code>
          </dd>
        </dl>
        <Button onClick={() => chooseAndImport('folder')}>Choose its folder…</Button>
      </section>
      <section className="card">
        <FileSpreadsheet size={20} />
        <h2>Your own questions</h2>
        <p>
          A table or JSONL file with the columns <code>media</code>, <code>question</code> and <code>answer</code>, and
          options as <code>A</code>, <code>B</code>, and so on. Videos and pictures both work.
        </p>
        <Button onClick={() => chooseAndImport('file')}>Choose your file…</Button>
      </section>
    </div>
  );
}

function DatasetTable({ datasets }: { datasets: DatasetSummary[] }) {
  return (
    <div className="card">
      <table>
        <thead>
          <tr>
            <th>Dataset</th>
            <th>Format</th>
            <NumberHeads titles={['Questions', 'Conflicting sets', 'Media']} />
            <td />
            <td />
          </tr>
        </thead>
        <tbody>
          {datasets.map(({ name, source, benchmarkTitle, items, sets, media, missing, findings }) => (
            <tr key={name}>
              <th scope="row">
                <a href={href('datasets', name)} title={source}>
                  {name}
                </a>
              </th>
              <td className="truncate">{benchmarkTitle}</td>
              <td className="number">{items.toLocaleString('en-US')}</td>
              <td className="number">{sets ? <a href={href('datasets', name, { tab: 'sets' })}>{sets}</a> : 0}</td>
              <td className="number">{media.toLocaleString('en-US')}</td>
              <td>
                <div className="row">
                  {missing > 0 && (
                    <a className="tag warns" href={href('datasets', name, { tab: 'media' })}>
                      {missing} missing
                    </a>
                  )}
                  {findings > 0 && (
                    <a className="tag warns" href={href('datasets', name, { tab: 'problems' })}>
                      {count(findings, 'problem')}
                    </a>
                  )}
                </div>
              </td>
              <td className="number">
                <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => removeDataset(name)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function DatasetsScreen() {
  return (
    <>
      <PageHeader title="Datasets" about={desktop && 'Drop a folder or a file anywhere to import it'}>
        <NewDataset />
        <ImportMenu />
      </PageHeader>
      <Loaded query={useApi('datasets.list', {})}>
        {(datasets) => (
          <div className={`page ${datasets.length ? '' : 'welcome'}`} ref={scrolls}>
            {datasets.length ? (
              <DatasetTable datasets={datasets} />
            ) : (
              <hgroup>
                <h2>See what your model saw</h2>
                <p>
                  Evaluate video and image models, then open any result down to the frames, the prompt and the reply.
                </p>
              </hgroup>
            )}
            <Starts />
          </div>
        )}
      </Loaded>
    </>
  );
}
