// A visual search, step by step: where the model looked, what it got back, and what it made of that.

import { Ban, ChevronLeft, ChevronRight, Crosshair, Focus } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import { boundsOf, outlineOf, roundBox } from '../../../shared/geometry';
import type { ResultDetail } from '../../../shared/runs';
import type { ToolStep, Trace, TraceTurn } from '../../../shared/search';
import { count } from '../../../shared/text';
import { readAddress } from '../../api/transport';
import { type Outline, PictureViewer } from '../../player/PictureViewer';
import { IconButton } from '../../ui/Button';
import { useShortcuts } from '../../ui/keys';
import { scrolls } from '../../ui/scrolling';
import { ExchangeText, Text } from './ResultText';
import { toolName } from './SearchScores';
import './trace.css';

type Step = ToolStep & { number: number; before: TraceTurn; after: TraceTurn | undefined };

/** Whether the view moves to each step's box. It holds from one result to the next. */
const useFollowing = create(() => ({ on: true }));

const wordsOf = (turn: TraceTurn | undefined) =>
  [turn?.reasoning, turn?.text].filter(Boolean).join('\n\n') || undefined;

/** A flip, a turn or a sharpening covers the same place as its parent, so they share one outline. */
function outlinesOf(steps: Step[], current: Step | undefined): Outline[] {
  const placed = steps.flatMap((step) => (step.picture ? { step, corners: outlineOf(step.picture.view) } : []));
  return [...Map.groupBy(placed, ({ corners }) => roundBox(boundsOf(corners)).join()).values()].map((same) => ({
    corners: same[0]?.corners ?? [],
    label: same.map(({ step }) => step.number).join(', '),
    look: same.some(({ step }) => step === current) ? 'current' : 'step',
  }));
}

function StepText({ step, total, source }: { step: Step; total: number; source: string | undefined }) {
  const { picture } = step;
  return (
    <>
      <section className="stack" aria-label="Step">
        <div className="row">
          <h2 className="grow truncate">
            Step {step.number} of {total}: {toolName(step.tool)}
          </h2>
          {step.found && <span className="tag good">holds the target</span>}
          {!picture && <span className="tag bad">refused</span>}
        </div>
        {source && <img className="returned" src={source} alt="What the tool gave back" />}
        <small>
          {picture
            ? `${picture.view.black ? 'Blacked out, at ' : ''}${picture.view.width} × ${picture.view.height}, from [${roundBox(boundsOf(outlineOf(picture.view))).join(', ')}] of the original`
            : step.said}
        </small>
      </section>
      <Text title="Before it">{wordsOf(step.before)}</Text>
      <Text title="On seeing it">{wordsOf(step.after)}</Text>
      <Text title="The call" about={step.tool}>
        {step.arguments}
      </Text>
    </>
  );
}

function searchText({ item }: ResultDetail, trace: Trace, steps: Step[]): string {
  if (steps.length === 0) return trace.original ? 'No tool was used' : 'No tool was used, and no picture is on record';
  const found = steps.find((step) => step.found);
  const target = found ? `, on the target at step ${found.number}` : item.evidence?.box ? ', never on the target' : '';
  return `${count(steps.length, 'step')}${target}`;
}

export function TraceView({ result, trace, outcome }: { result: ResultDetail; trace: Trace; outcome: ReactNode }) {
  const { item, mediaId, answer } = result;
  const [position, setPlace] = useState(0);
  const following = useFollowing((state) => state.on);
  const strip = useRef<HTMLDivElement>(null);
  const steps = trace.turns
    .flatMap((before, turn) => before.steps.map((step) => ({ ...step, before, after: trace.turns[turn + 1] })))
    .map((step, index): Step => ({ ...step, number: index + 1 }));
  const step = steps[position - 1];
  // The last call held every picture, in order.
  const source = (index: number | undefined) =>
    index !== undefined && index < answer.media.length
      ? readAddress(`/media/sent/${mediaId}/${answer.id}/${index}`)
      : undefined;
  const move = (by: number) => setPlace((now) => Math.max(0, Math.min(steps.length, now + by)));
  const toggleFollowing = () => useFollowing.setState({ on: !following });
  useShortcuts('Search', [
    { keys: ['ArrowRight'], does: 'Next step', run: () => move(1) },
    { keys: ['ArrowLeft'], does: 'Previous step', run: () => move(-1) },
    { keys: ['Home'], does: 'The whole search', run: () => setPlace(0) },
    { keys: ['f'], does: 'Follow the steps, or hold the view still', run: toggleFollowing },
  ]);
  useEffect(() => {
    const shown = strip.current?.children[position] as HTMLElement | undefined;
    shown?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    if (strip.current?.contains(document.activeElement)) shown?.focus();
  }, [position]);

  return (
    <div className="result">
      <div className="result-media">
        <PictureViewer
          mediaId={mediaId}
          name={item.media.name}
          target={item.evidence?.box}
          outlines={outlinesOf(step ? steps.slice(0, position) : steps, step)}
          focus={following && step?.picture ? boundsOf(outlineOf(step.picture.view)) : undefined}
        />
        <section className="sent" aria-label="The search">
          <div className="row">
            <h3 className="grow truncate">{searchText(result, trace, steps)}</h3>
            {steps.length > 0 && (
              <>
                <IconButton
                  icon={Focus}
                  label="Follow the steps"
                  shortcut="F"
                  aria-pressed={following}
                  onClick={toggleFollowing}
                />
                <IconButton
                  icon={ChevronLeft}
                  label="Previous step"
                  shortcut="←"
                  disabled={position === 0}
                  onClick={() => move(-1)}
                />
                <IconButton
                  icon={ChevronRight}
                  label="Next step"
                  shortcut="→"
                  disabled={position === steps.length}
                  onClick={() => move(1)}
                />
              </>
            )}
          </div>
          {steps.length > 0 && (
            <div ref={strip} className="filmstrip steps" data-arrows>
              <button type="button" aria-current={!step} tabIndex={step ? -1 : 0} onClick={() => setPlace(0)}>
                <img src={source(0)} alt="As first sent" />
                <small>start</small>
              </button>
              {steps.map(({ number, tool, label, picture, found }) => (
                <button
                  key={number}
                  type="button"
                  title={label}
                  aria-current={number === position}
                  tabIndex={number === position ? 0 : -1}
                  onClick={() => setPlace(number)}
                >
                  {source(picture?.index) ? (
                    <img src={source(picture?.index)} alt={`Step ${number}`} loading="lazy" />
                  ) : (
                    <Ban size={18} aria-label="No picture" />
                  )}
                  <small className="truncate">
                    {found && <Crosshair size={10} aria-label="Holds the target" />} {number} {toolName(tool)}
                  </small>
                </button>
              ))}
            </div>
          )}
        </section>
      </div>
      <div className="result-text" ref={scrolls} key={position}>
        {step ? (
          <StepText step={step} total={steps.length} source={source(step.picture?.index)} />
        ) : (
          <>
            {outcome}
            <ExchangeText result={result} />
          </>
        )}
      </div>
    </div>
  );
}
