import { Scale } from 'lucide-react';
import type { ArenaSummary } from '../../../shared/arena/api';
import type { Habits, Reliability } from '../../../shared/arena/reliability';
import type { Share } from '../../../shared/stats/scores';
import { count, intervalText, percent } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { href, setParams, useRoute } from '../../app/route';
import { Card } from '../../ui/Card';
import { Select } from '../../ui/fields';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded } from '../../ui/states';
import { type Column, Table } from '../../ui/Table';

const LABELS = ['A', 'Tie', 'B'];

function Statistic({
  label,
  value,
  about,
  link,
}: {
  label: string;
  value: string | undefined;
  about: string;
  link?: string;
}) {
  return (
    <div>
      <dt className="truncate" title={label}>
        {link ? <a href={link}>{label}</a> : label}
      </dt>
      <dd>
        <strong>{value ?? '–'}</strong>
        <small className="under">{about}</small>
      </dd>
    </div>
  );
}

function ShareFigure({ share, ...rest }: { label: string; share: Share | null; link?: string }) {
  const about = share ? `${intervalText(share)}, of ${share.total.toLocaleString('en-US')}` : 'Nothing to go on yet';
  return <Statistic {...rest} value={share ? `${percent(share.accuracy)}%` : undefined} about={about} />;
}

function Biases({ first, longer }: Habits) {
  return (
    <>
      <ShareFigure label="First answer wins" share={first} />
      <ShareFigure label="Longer answer wins" share={longer} />
    </>
  );
}

function ModelJudge({ arena, model, person }: { arena: string; model: Reliability['models'][number]; person: string }) {
  const { battles, percent: agreed, kappa, confusion } = model.agreement;
  const about = (
    <>
      Model judge, {count(model.verdicts, 'verdict')}
      {model.unread > 0 && (
        <a href={href('arena', arena, { tab: 'battles', show: 'unread' })}> · {model.unread} unread</a>
      )}
    </>
  );
  return (
    <Card title={model.judge} about={about}>
      <div className="row wrap">
        <dl className="figures">
          <Biases {...model} />
          <Statistic
            label={`Agrees with ${person}`}
            value={agreed === null ? undefined : `${percent(agreed)}%`}
            about={battles ? `On ${count(battles, 'vote')}` : 'Judge some by hand'}
          />
          <Statistic label="Cohen’s kappa" value={kappa?.toFixed(2)} about="0 is chance, 1 is perfect" />
          <ShareFigure
            label="Orders disagree"
            share={model.inconsistent}
            link={href('arena', arena, { tab: 'battles', show: 'inconsistent' })}
          />
        </dl>
        {battles > 0 && (
          <Table
            label="Confusion table"
            className="confusion"
            rows={LABELS.map((_, row) => row)}
            rowId={(row) => row}
            columns={[
              { title: 'Judge said', is: 'name', cell: (row) => `Voted ${LABELS[row]}` },
              ...LABELS.map(
                (title, column): Column<number> => ({
                  title,
                  is: 'number',
                  value: (row) => confusion[row]?.[column],
                  className: (row) => row === column && 'agreed',
                }),
              ),
            ]}
          />
        )}
      </div>
    </Card>
  );
}

export function ReliabilityTab({ arena: { name: arena } }: { arena: ArenaSummary }) {
  const person = useRoute((route) => route.params.person);
  return (
    <Loaded query={useApi('arena.reliability', { arena, person }, { keep: true })}>
      {({ people, models }) =>
        people.names.length + models.length === 0 ? (
          <Empty icon={Scale} title="Nobody has judged yet">
            Once people and a model judge have voted, this shows how far they agree and what sways them.
          </Empty>
        ) : (
          <div className="page" ref={scrolls}>
            <Card
              title="People"
              about={`${count(people.verdicts, 'vote')} by ${count(people.names.length, 'person', 'people')}`}
              controls={
                people.names.length > 1 &&
                models.length > 0 && (
                  <Select
                    aria-label="Hold model judges against"
                    none="Compare model judges with everyone"
                    value={person}
                    choices={people.names}
                    onChange={(value) => setParams({ person: value })}
                  />
                )
              }
            >
              <dl className="figures">
                <Biases {...people} />
                <Statistic
                  label="Krippendorff’s alpha"
                  value={people.alpha?.toFixed(2)}
                  about={
                    people.sharedBattles
                      ? `On ${count(people.sharedBattles, 'shared battle')}`
                      : people.names.length > 1
                        ? 'No battle has two people’s votes yet'
                        : 'Needs a second person'
                  }
                />
              </dl>
            </Card>
            {models.map((model) => (
              <ModelJudge
                key={model.judge}
                arena={arena}
                model={model}
                person={person ?? (people.names.length === 1 ? (people.names[0] as string) : 'people')}
              />
            ))}
            <small>
              A and B are the sides as each person saw them. Agreement counts both kinds of tie as one. Win shares leave
              ties out, and carry 95% intervals. A longer answer may also be the better one, so compare a judge’s share
              with the people’s.
            </small>
          </div>
        )
      }
    </Loaded>
  );
}
