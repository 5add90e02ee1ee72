import type { Item } from '../../../shared/items';
import type { EditFormat } from '../../datasets/format';
import { fieldsOf } from '../../formats/json';
import { windowAt } from './tasks';
import { stamp } from './write';

const clockTime = (seconds: number): string | number => (seconds >= 3600 ? seconds : stamp(seconds));

const isAlert = ({ kind }: Item): boolean => kind === 'yes-no';

/** Its exports are written from the source's own records, which `extra` holds. */
export const editFormat: EditFormat = {
  fields: (item) => (isAlert(item) ? ['end'] : ['options', 'end']),
  follow(item, before) {
    const time = item.media.end ?? 0;
    const moved = time !== before.media.end;
    const question = { ...fieldsOf(item.extra.question) };
    const point = { ...fieldsOf(item.extra.point) };
    if (item.question !== before.question) question.question = item.question;
    if (isAlert(item)) {
      if (moved) point.realtime = typeof point.realtime === 'string' ? clockTime(time) : time;
      if (item.key !== before.key) point.type = Number(item.key === 'yes');
    } else {
      if (moved) question.time_stamp = clockTime(time);
      if (item.options !== before.options)
        question.options = item.options.map(({ label, text }) => `${label}. ${text}`);
      if (item.source.answer !== before.source.answer) question.answer = item.source.answer;
    }
    return {
      ...item,
      media: moved ? { ...item.media, ...windowAt(item.task, time) } : item.media,
      extra: { ...item.extra, question, ...(isAlert(item) && { point }) },
    };
  },
  link(other, edited, reword) {
    const alertOf = ({ id }: Item) => id.slice(0, id.lastIndexOf('/'));
    return isAlert(edited) && isAlert(other) && alertOf(other) === alertOf(edited) ? reword(other) : other;
  },
};
