import { parseCriterion, parseScale, studyLine } from '../../../shared/arena/study';
import type { Study } from '../../../shared/arena/types';
import { call } from '../../api/transport';
import { useDraft } from '../../ui/drafts';
import { FormDialog, LinesField } from '../../ui/Form';
import { Checkbox, NumberField } from '../../ui/fields';

const linesOf = (text: string) => text.split('\n').filter((line) => line.trim());

export function StudyDialog({ arena, study, onClose }: { arena: string; study: Study; onClose(): void }) {
  const saved = {
    ...study,
    criteria: study.criteria.map(studyLine).join('\n'),
    scales: study.scales.map(studyLine).join('\n'),
    checkEvery: study.checkEvery || null,
  };
  const [typed, setTyped, discard] = useDraft('study', saved, arena);
  const field = <K extends keyof typeof typed>(name: K) => ({
    value: typed[name],
    onChange: (value: (typeof typed)[K]) => setTyped({ ...typed, [name]: value }),
  });
  const save = async () => {
    const [criteria, scales] = [linesOf(typed.criteria).map(parseCriterion), linesOf(typed.scales).map(parseScale)];
    await call('study.set', { arena, ...typed, criteria, scales, checkEvery: typed.checkEvery ?? 0 });
    discard();
  };
  return (
    <FormDialog label="Set up the study" action="Save" ready onSubmit={save} onClose={onClose}>
      <LinesField
        label="Instructions"
        rows={4}
        placeholder="Shown before the first battle"
        {...field('instructions')}
      />
      <LinesField
        label="Criteria, one to a line"
        rows={4}
        placeholder="Timing: which answer has the events in the right order?"
        {...field('criteria')}
      />
      <LinesField
        label="Rating scales, one to a line"
        placeholder="Detail (1-5): 1 is vague, 5 is thorough"
        {...field('scales')}
      />
      <Checkbox checked={typed.required} onChange={field('required').onChange}>
        A vote needs every criterion and scale
      </Checkbox>
      <NumberField
        label="Battles to each attention check"
        hint="In a check, one answer says how to vote. Checks never count in ratings."
        placeholder="No checks"
        min={2}
        {...field('checkEvery')}
      />
    </FormDialog>
  );
}
