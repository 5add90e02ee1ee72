// Takes the token for gated data sets.
import { useState } from 'react';
import type { Outputs } from '../../../shared/api';
import type { BenchmarkRow } from '../../../shared/downloads-api';
import { call } from '../../api/transport';
import { Button } from '../../ui/Button';
import { FormDialog } from '../../ui/Form';
import { Checkbox, TextField } from '../../ui/fields';
import { Notice } from '../../ui/states';
import { OutsideLink } from './OutsideLink';

type Info = Outputs['downloads.info'];

const STATES: Record<NonNullable<Info['token']>, string> = {
  typed: 'A typed token is in use until FrameJudge quits',
  kept: 'A token is kept in the system’s keychain',
  environment: 'Taken from HF_TOKEN',
  file: 'Taken from the hub’s own login',
};

/** A gated benchmark that the hub has refused, and what to try again. */
export interface Refusal {
  row: BenchmarkRow;
  message: string;
  retry(): void;
}

export function TokenDialog({ info, refusal, onClose }: { info: Info; refusal?: Refusal; onClose(): void }) {
  const [token, setToken] = useState('');
  const [keep, setKeep] = useState(info.cannotKeepKeys === null);
  const isTyped = token.trim() !== '';
  const save = async () => {
    if (isTyped) await call('downloads.setToken', { token, keep });
    // After this dialog has closed, as another refusal opens it again.
    setTimeout(() => refusal?.retry());
  };
  const forget = (info.token === 'typed' || info.token === 'kept') && (
    <Button onClick={() => call('downloads.setToken', { token: null, keep: false })}>Forget the token</Button>
  );
  return (
    <FormDialog
      label={refusal ? `${refusal.row.title} is gated` : 'Hugging Face token'}
      action={refusal ? 'Continue' : 'Save'}
      ready={isTyped || Boolean(refusal && info.token)}
      more={forget}
      onSubmit={save}
      onClose={onClose}
    >
      {refusal && info.token && <Notice tone="warning">{refusal.message}</Notice>}
      <p>
        {refusal ? (
          <>
            First <OutsideLink href={refusal.row.terms ?? refusal.row.source ?? ''}>accept its terms</OutsideLink> on
            Hugging Face. Then give
          </>
        ) : (
          'A gated or private data set needs'
        )}{' '}
        <OutsideLink href="https://huggingface.co/settings/tokens">a token</OutsideLink> of your account that may read
        gated repositories. It is sent to the hub alone.
      </p>
      <TextField
        label="Token"
        type="password"
        placeholder={info.token ? STATES[info.token] : 'hf_…'}
        value={token}
        onChange={setToken}
      />
      {info.cannotKeepKeys ? (
        <small>{info.cannotKeepKeys}</small>
      ) : (
        <Checkbox checked={keep} onChange={setKeep}>
          Keep the token, encrypted by the system’s keychain
        </Checkbox>
      )}
    </FormDialog>
  );
}
