// Findings by rule, with what can be done about each rule's: review them, flag them, or repair them.

import { CircleAlert, Flag, TriangleAlert, Wrench } from 'lucide-react';
import { useState } from 'react';
import type { RuleCount } from '../../../../shared/curation/api';
import { FIXES, type Fix, ruleTitle } from '../../../../shared/curation/findings';
import { count } from '../../../../shared/text';
import { call } from '../../../api/transport';
import { href, useRoute, useTab } from '../../../app/route';
import { Button } from '../../../ui/Button';
import { usePerson } from '../../../ui/drafts';
import { PagedList } from '../../../ui/PagedList';
import { Empty } from '../../../ui/states';
import { announce, write } from '../actions';
import { KeyShown } from './KeyShown';

/** The rules whose findings quote an item's key. */
const QUOTES_KEY = ['conflicting-answers', 'answer-in-question', 'shared-key', 'models-against-key'];

function Repair({ dataset, fix }: { dataset: string; fix: Fix }) {
  const [seed, setSeed] = useState(1);
  const reshuffles = fix === 'reshuffle';
  return (
    <>
      {reshuffles && (
        <label className="row seed">
          Seed
          <input
            type="number"
            min={0}
            value={seed}
            onChange={({ target }) => setSeed(Math.trunc(target.valueAsNumber) || 0)}
          />
        </label>
      )}
      <Button
        icon={Wrench}
        title={reshuffles ? 'Stored replies to the reshuffled items go stale' : undefined}
        onClick={async () => announce(dataset, await write('curation.fix', { dataset, fix, seed }))}
      >
        {FIXES[fix]}
      </Button>
    </>
  );
}

function RuleView({ dataset, rule, items, fix }: RuleCount & { dataset: string }) {
  const reviewer = usePerson().name || undefined;
  const flag = async () => announce(dataset, await call('curation.flag', { dataset, rules: [rule], reviewer }));
  return (
    <article className="faults">
      <header className="row">
        <h2 className="truncate">{ruleTitle(rule)}</h2>
        <code className="grow muted truncate">{rule}</code>
        {fix && <Repair dataset={dataset} fix={fix} />}
        {rule === 'missing-media' && (
          <a className="button" href={href('datasets', dataset, { tab: 'media' })}>
            Relink
          </a>
        )}
        {items > 0 && (
          <>
            <Button icon={Flag} title="Put them in the review queue, with the reason" onClick={flag}>
              Flag all
            </Button>
            <a className="button primary" href={href('curate', dataset, { tab: 'review', rule })}>
              Review {count(items, 'item')}
            </a>
          </>
        )}
      </header>
      <PagedList
        label="Findings"
        method="curation.findings"
        input={{ dataset, rule }}
        rowHeight={70}
        empty={<Empty title="None is left" />}
      >
        {({ item, other, question, message }) => (
          <>
            {QUOTES_KEY.includes(rule) &&
              [item, other].map((id) => id && <KeyShown key={id} dataset={dataset} item={id} />)}
            <span className="grow" title={message}>
              {item !== null && (
                <span className="truncate">
                  <b>{question}</b> <small>{item}</small>
                </span>
              )}
              <span className={`finding-text ${item === null ? '' : 'muted'}`}>{message}</span>
            </span>
            {item !== null && (
              <a className="button" href={href('curate', dataset, { tab: 'review', rule, item })}>
                Open
              </a>
            )}
          </>
        )}
      </PagedList>
    </article>
  );
}

export function Findings({ dataset, rules, total }: { dataset: string; rules: RuleCount[]; total: string }) {
  const tab = useTab('curate');
  const rule = useRoute((route) => route.params.rule);
  const current = rules.find((count) => count.rule === rule) ?? (rules[0] as RuleCount);
  return (
    <div className="split">
      <aside>
        <nav className="rules" aria-label="Rules">
          {rules.map((rule) => {
            const Icon = rule.severity === 'error' ? CircleAlert : TriangleAlert;
            return (
              <a
                key={rule.rule}
                className="list-row"
                href={href('curate', dataset, { tab, rule: rule.rule })}
                aria-current={rule === current}
              >
                <Icon size={15} className={rule.severity} role="img" aria-label={rule.severity} />
                <span className="grow truncate">{ruleTitle(rule.rule)}</span>
                <span className="count">{rule.findings.toLocaleString('en-US')}</span>
              </a>
            );
          })}
        </nav>
        <footer className="list-total">{total}</footer>
      </aside>
      <RuleView key={current.rule} dataset={dataset} {...current} />
    </div>
  );
}
