// The switch that sends work through a batch service, and what is waiting at the provider.
import { useEffect, useState } from 'react';
import { type BatchOffer, type Waiting, waitingText } from '../../../shared/batches';
import { dollars, some } from '../../../shared/text';
import { Checkbox } from '../../ui/fields';

const CLOCK_MS = 15_000;

interface SwitchProps {
  /** One for each run that would be started. */
  offers: (BatchOffer | null | undefined)[];
  checked: boolean;
  onChange(checked: boolean): void;
}

/** Shown where a provider is known to have the service, and wherever it is on. */
export function BatchSwitch({ offers, checked, onChange }: SwitchProps) {
  const known = offers.filter((offer) => !!offer);
  if (!checked && !known.some(({ isKnown }) => isKnown)) return null;
  const saving = known.reduce((sum, offer) => sum + (offer.saving ?? Number.NaN), 0);
  const plain = [...new Set(known.flatMap((offer) => offer.plain))].map((name) => `“${name}”`);
  return (
    <Checkbox checked={checked} onChange={onChange}>
      Send as a batch: {saving > 0 ? `saves about ${dollars(saving)}` : 'half the price'}, and may take a day
      {plain.length > 0 && ` (not for ${some(plain)})`}
    </Checkbox>
  );
}

export function WaitingText({ waiting }: { waiting: Waiting }) {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), CLOCK_MS);
    return () => clearInterval(timer);
  }, []);
  return waitingText(waiting);
}
