import type { Change } from '../../../../shared/curation/release-api';
import { href } from '../../../app/route';
import { PagedList } from '../../../ui/PagedList';
import { Empty } from '../../../ui/states';
import { KeyShown } from '../findings/KeyShown';

const TONES = { added: 'good', removed: 'bad', changed: 'live', replaced: 'warns' };

/** Lines that both sides have are left out, so that one changed option among five is in view. */
function differing(text: string, other: string): string {
  const lines = text.split('\n');
  const differing = lines.filter((line) => !other.split('\n').includes(line));
  return differing.join(' · ') || 'nothing';
}

function Fields({ fields }: Pick<Change, 'fields'>) {
  const whole = fields.map(({ field, before, after }) => `${field}:\n${before}\n→\n${after}`).join('\n\n');
  return (
    <span className="changed-fields" title={whole}>
      {fields.map(({ field, before, after }) => (
        <span key={field}>
          <small>{field}</small> <del>{differing(before, after)}</del> <ins>{differing(after, before)}</ins>{' '}
        </span>
      ))}
    </span>
  );
}

export function ChangeList({ dataset, version }: { dataset: string; version?: string }) {
  return (
    <PagedList
      label="Changes"
      method="release.changes"
      input={{ dataset, version }}
      rowHeight={70}
      empty={<Empty title="Nothing has changed" />}
    >
      {({ id, change, question, fields }) => (
        <>
          {fields.some(({ field }) => field === 'key' || field === 'graded on') && (
            <KeyShown dataset={dataset} item={id} />
          )}
          <span className={`tag change ${TONES[change]}`}>{change}</span>
          <span className="grow">
            <small className="truncate">
              {change === 'added' || change === 'changed' ? (
                <a href={href('curate', dataset, { tab: 'review', item: id })}>{id}</a>
              ) : (
                id
              )}
            </small>
            {fields.length ? <Fields fields={fields} /> : <span className="truncate">{question}</span>}
          </span>
        </>
      )}
    </PagedList>
  );
}
