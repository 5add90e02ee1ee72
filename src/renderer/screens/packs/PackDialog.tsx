// Making and withdrawing packs, for an arena and for a review alike.
import { Package, UserRoundMinus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MadePacks, PackRequest, ReviewerProgress } from '../../../shared/packs/api';
import { DEFAULT_OVERLAP } from '../../../shared/packs/content';
import { count, fileSize } from '../../../shared/text';
import { call, Declined } from '../../api/transport';
import { IconButton } from '../../ui/Button';
import { useDraft } from '../../ui/drafts';
import { FormDialog, LinesField } from '../../ui/Form';
import { toastFaults } from '../../ui/faults';
import { NumberField } from '../../ui/fields';
import { choosePath } from '../../ui/PathChooser';
import type { Column } from '../../ui/Table';
import { toast } from '../../ui/toasts';
import './packs.css';

type Noun = 'battle' | 'item';

interface Props {
  /** The arena's or the dataset's name. */
  home: string;
  noun: Noun;
  make(request: PackRequest): Promise<MadePacks>;
  onClose(): void;
  /** Further fields. */
  children?: ReactNode;
}

const START = {
  people: '',
  count: null as number | null,
  overlap: DEFAULT_OVERLAP as number | null,
  seed: 1 as number | null,
};

export function PackDialog({ home, noun, make, onClose, children }: Props) {
  const [typed, setTyped] = useDraft('packs', START, home);
  const field = <K extends keyof typeof typed>(name: K) => ({
    value: typed[name],
    onChange: (value: (typeof typed)[K]) => setTyped({ ...typed, [name]: value }),
  });
  const people = typed.people.split('\n').filter((line) => line.trim());
  const submit = async () => {
    const out = await choosePath({ title: 'Choose a folder to put the packs in', kind: 'folder' });
    if (!out) throw new Declined();
    const { count: size, overlap, seed } = typed;
    const { packs, warnings } = await make({
      ...{ people, out, apart: true },
      ...{ count: size ?? undefined, overlap: overlap ?? undefined, seed: seed ?? 1 },
    });
    const lines = packs.map((pack) => `${pack.person}: ${count(pack.count, noun)}, ${fileSize(pack.bytes)}.`);
    toast([`Wrote ${count(packs.length, 'pack')} in ${out}.`, ...lines].join('\n'));
    toastFaults(warnings);
  };
  // Cancel also stops packs that are being made.
  const close = () => {
    void call('tasks.cancel', { kind: 'pack' });
    onClose();
  };
  return (
    <FormDialog
      label="Make packs"
      action="Make packs…"
      icon={Package}
      ready={people.length > 0}
      onSubmit={submit}
      onClose={close}
    >
      <p className="muted">
        Each person gets a folder that opens in any browser, offline. Drop the file that they send back on this window.
      </p>
      <LinesField label="People, one to a line" rows={3} {...field('people')} />
      <div className="fields">
        <NumberField
          label={noun === 'battle' ? 'Battles each' : 'Items each'}
          placeholder="An even share"
          min={1}
          {...field('count')}
        />
        <NumberField label="Overlap, in percent" min={0} max={100} {...field('overlap')} />
        <NumberField label="Seed" {...field('seed')} />
      </div>
      <small>The overlap is the part of each pack that others get too, which shows how far people agree.</small>
      {children}
    </FormDialog>
  );
}

type Progress = Omit<ReviewerProgress, 'pack'> & { pack: ReviewerProgress['pack'] | null };

function PackProgress({ pack }: Progress) {
  if (!pack) return <small>no pack</small>;
  return (
    <span className="row pack-progress">
      <progress aria-label="Progress" value={pack.done} max={pack.total} />
      {pack.done} of {pack.total}
    </span>
  );
}

function WithdrawButton({ home, person, noun }: { home: string; person: string; noun: Noun }) {
  const withdraw = async () => {
    const { withdrawn } = await call('packs.withdraw', { name: home, person });
    toast(`Withdrew ${count(withdrawn, noun)} from ${person}. A file that they send can still be merged.`);
  };
  return <IconButton icon={UserRoundMinus} label={`Withdraw the rest of ${person}’s pack`} onClick={withdraw} />;
}

export const packColumns = (paceHint: string): Column<Progress>[] => [
  { title: 'Name', is: 'name', value: ({ name }) => name },
  { title: 'Pack', value: ({ pack }) => pack && pack.done / pack.total, cell: PackProgress },
  {
    ...{ title: 'Pace', hint: paceHint, is: 'number' },
    value: ({ seconds }) => seconds,
    cell: ({ seconds }) => (seconds === null ? '–' : `${seconds.toFixed(1)} s`),
  },
];

export const withdrawColumn = (home: string, noun: Noun): Column<Progress> => ({
  is: 'number',
  cell: ({ name, pack }) => pack && pack.done < pack.total && <WithdrawButton home={home} person={name} noun={noun} />,
});
