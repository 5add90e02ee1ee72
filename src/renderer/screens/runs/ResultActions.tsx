import type { ReaderName } from '../../../shared/outcomes';
import type { RunDetail } from '../../../shared/runs';
import { FigureButton } from '../paper/PaperButtons';
import { AskAgainButton } from '../trials/AskAgain';

/** Under the list of results. `item` is the one on screen. */
export function ResultActions({ run, item, reader }: { run: RunDetail; item?: string; reader: ReaderName }) {
  return (
    <div className="result-actions">
      {item && <AskAgainButton run={run} item={item} reader={reader} />}
      <FigureButton
        dataset={run.dataset}
        first={[run.id]}
        item={item}
        reader={reader === run.reader ? undefined : reader}
      />
    </div>
  );
}
