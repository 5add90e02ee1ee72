// How files are read: the choices that the user makes, and their reach in each call.
import { type Method, methods } from '../../../shared/api';
import type { Services } from '../../eval/services';
import { withReadOptions } from '../../formats/read-options';
import { fileAt, isFile } from '../../formats/source';
import { thumbnailOf } from '../../media/thumbnail';
import { ChoiceStore } from '../../store/read-choices';
import type { Handler, Handlers } from './types';

const SAMPLE_BYTES = 2000;
/** How much of a long line comes before the byte that the sample is about. */
const LEAD_BYTES = 200;

const choicesIn = ({ store }: Services) => new ChoiceStore(store.db);

export const fileHandlers: Handlers<'files.'> = {
  'files.choices': ({ path: given }, open) => {
    const { path, extension, bytes } = fileAt(given);
    if (!isFile(path)) return {};
    const isText = /^(?:[ct]sv|txt|jsonl?|ndjson)$/.test(extension);
    return { encoding: isText ? choicesIn(open()).encodingOf(path, bytes()) : undefined };
  },
  'files.sample': ({ path }) => {
    const bytes = fileAt(path).bytes();
    const first = bytes.findIndex((byte) => byte === 0 || byte > 0x7f);
    const start = Math.max(0, bytes.lastIndexOf(0x0a, first) + 1, first - LEAD_BYTES);
    return [...bytes.subarray(first < LEAD_BYTES ? 0 : start).subarray(0, SAMPLE_BYTES)];
  },
  'files.choose': ({ path, encoding }, open) => {
    const file = fileAt(path);
    open();
    withReadOptions({ fileEncodings: new Map([[file.path, encoding]]) }, file.text);
  },
  'files.thumbnail': async (input, open) => (await thumbnailOf(open().media, input)).toString('base64'),
};

/** For work on an open workspace outside any handler. */
export const withChoicesOf = <T>(services: Services, work: () => T): T =>
  withReadOptions({ memory: () => choicesIn(services) }, work);

/** Each handler reads files with the choices that its workspace remembers, once it has opened one. */
export function withReadChoices(handlers: Handlers): Handlers {
  const wrapped = Object.entries(handlers).map(([method, handler]) => {
    const withChoices: Handler<Method> = (input, open, home) => {
      let opened: Services | undefined;
      const options = {
        dataPaths: methods[method as Method].dataPaths?.(input as never),
        memory: () => opened && choicesIn(opened),
      };
      const openAndKeep = () => {
        opened = open();
        return opened;
      };
      return withReadOptions(options, () => handler(input as never, openAndKeep, home) as never);
    };
    return [method, withChoices];
  });
  return Object.fromEntries(wrapped);
}
