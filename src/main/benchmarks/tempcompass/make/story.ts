// The records of a conflicting set's videos, from what the user says of its clips.

import type { Input } from '../../../../shared/api';
import type { AspectRecord, Story } from '../../../../shared/benchmarks/tempcompass-schemas';
import type { Recipe } from '../../../../shared/curation/make-api';
import { AppError } from '../../../../shared/errors';
import type { MediumRef } from '../../../curation/make/notes';
import { DEFAULT_FACTOR } from '../../../curation/make/sets';
import { saveRecords } from './records';

/** What each member shows, in the order of their names. */
function recordsFor(
  { kind, factor = DEFAULT_FACTOR }: Recipe,
  { aspect, type, subject, shows, other }: Story,
): AspectRecord[] {
  if (kind === 'speeds') {
    const what = (subject ?? 'the scene').replace(/^(?:the|an?) /i, '');
    const [original, changed] = factor > 1 ? ['slower than', 'faster than'] : ['faster than', 'slower than'];
    return ['at the same speed as', original, changed].map((how) => ({
      aspect: 'speed',
      type: 'relative speed',
      subject: `the ${what} above`,
      value: `${shows} ${how} the ${what} below`,
    }));
  }
  const base = { type, subject: subject ?? 'entire video' };
  if (kind === 'clip') return [{ ...base, aspect: aspect ?? 'action', value: shows }];
  if (other === undefined)
    throw new AppError(
      'input',
      `Say what ${kind === 'reverse' ? 'the reversed video' : 'the second clip'} shows too, or leave both out.`,
    );
  if (kind === 'reverse') return [shows, other].map((value) => ({ ...base, aspect: aspect ?? 'direction', value }));
  const order = { subject: base.subject, aspect: 'order' as const };
  return [
    { ...order, value: `${shows} and ${other} at the same time` },
    { ...order, value: shows, after: other },
    { ...order, value: other, after: shows },
  ];
}

/** Refuses a faulty story at once, and returns the way to save its records. */
export function describeSet({ recipe, story }: Input<'make.set'>): (members: MediumRef[]) => void {
  const records = story ? recordsFor(recipe, story) : [];
  return (members) => {
    for (const [index, record] of records.entries()) saveRecords(members[index] as MediumRef, [record]);
  };
}
