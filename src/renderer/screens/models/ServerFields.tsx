import { List, Plus, X } from 'lucide-react';
import { useState } from 'react';
import { messageOf } from '../../../shared/errors';
import type { ListedModel } from '../../../shared/models';
import type { ModelForm } from '../../../shared/models-api';
import { count } from '../../../shared/text';
import { call } from '../../api/transport';
import { Button, IconButton } from '../../ui/Button';
import { Field, Select, TextField } from '../../ui/fields';
import { Notice } from '../../ui/states';
import type { FormState } from './EditorFrame';

export function AddressFields({ form, change, field, optionalText }: FormState<ModelForm>) {
  const { moreServers = [], preset } = form;
  const example = preset === 'azure' ? 'https://my-resource.openai.azure.com' : 'http://127.0.0.1:8000/v1';
  return (
    <div className="model-endpoints">
      <div className="model-with-button">
        <TextField label="Server address" placeholder={example} {...field('server')} />
        {preset === 'azure' && (
          <TextField label="API version" placeholder="None, for the v1 API" {...optionalText('apiVersion')} />
        )}
        <Button
          icon={Plus}
          title="Work spreads over the endpoints, and survives the loss of one"
          onClick={() => change({ moreServers: [...moreServers, ''] })}
        >
          Endpoint
        </Button>
      </div>
      {moreServers.map((server, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an address changes as it is typed, so its place is its identity.
        <div className="row" key={index}>
          <input
            className="grow"
            aria-label={`Endpoint ${index + 2}`}
            placeholder="Another address of the same model"
            spellCheck={false}
            value={server}
            onChange={({ target }) => change({ moreServers: moreServers.with(index, target.value) })}
          />
          <IconButton
            icon={X}
            label={`Remove endpoint ${index + 2}`}
            onClick={() => change({ moreServers: moreServers.toSpliced(index, 1) })}
          />
        </div>
      ))}
    </div>
  );
}

/** The server is asked only on a click, with the key as it is typed, saved or not. */
export function ModelIdField({ form, change, field, typedKey }: FormState<ModelForm> & { typedKey: string }) {
  const [found, setFound] = useState<{ server: string; asked?: string; models?: ListedModel[]; error?: string }>();
  const { models } = (found?.server === form.server && found) || {};
  // A complaint is dropped once anything that could have caused it has changed.
  const asked = JSON.stringify([form.server, form.keyVariable, form.model, typedKey]);
  const error = found?.asked === asked ? found.error : undefined;
  const ask = async () => {
    const { name, server } = form;
    try {
      setFound({ server, models: await call('models.offered', { name, form, key: typedKey.trim() || undefined }) });
    } catch (failure) {
      setFound({ server, asked, error: messageOf(failure) });
    }
  };
  const choose = (id: string | undefined) => {
    const chosen = models?.find((model) => model.id === id);
    if (!chosen) return;
    const { price } = chosen;
    change({
      model: chosen.id,
      name: form.name || chosen.id.split('/').at(-1),
      // Where the list gives prices, those of the model chosen before must not stay behind.
      ...(models?.some((model) => model.price) && {
        inputPrice: price?.input ?? null,
        outputPrice: price?.output ?? null,
        cacheReadPrice: price?.cacheRead ?? null,
        cacheWritePrice: price?.cacheWrite ?? null,
      }),
    });
  };
  const isAzure = form.preset === 'azure';
  return (
    <>
      <div className="model-with-button">
        <TextField
          label="Model id"
          placeholder={isAzure ? 'The name of your deployment' : 'As the server knows it'}
          {...field('model')}
        />
        {models && (
          <Field label="On the server">
            {(ties) => (
              <Select
                {...ties}
                none={count(models.length, 'model')}
                value={models.find(({ id }) => id === form.model)?.id}
                choices={models.map(({ id }) => id)}
                onChange={choose}
              />
            )}
          </Field>
        )}
        <Button icon={List} onClick={ask}>
          List models
        </Button>
      </div>
      {error && <Notice tone="error">{error}</Notice>}
    </>
  );
}
