// What the authors' question file has no field for.
import { z } from 'zod';
import { DETAILS_FIELD, readDetails } from '../../datasets/details';
import type { JsonObject } from '../../formats/json';
import { SUBTITLE_EXTENSIONS } from '../../formats/subtitles';

export const TASKS = ['selected', 'rejected'] as const;
export const SUBTITLE_FORMATS = [...SUBTITLE_EXTENSIONS, 'json', 'jsonl'];

const schema = z
  .object({
    /** The reference answers that replies are judged against, where that is not both. */
    tasks: z.array(z.enum(TASKS)),
    /** The video has subtitles at `subtitlePlace`, with this many seconds to take off their times. */
    subtitles: z.object({ format: z.enum(SUBTITLE_FORMATS), offset: z.number().optional() }),
  })
  .partial();

export type Details = z.infer<typeof schema>;

export const detailsOf = (record: JsonObject): Details => readDetails(schema, record[DETAILS_FIELD]);

export const subtitlePlace = (videoId: string, format: string): string => `subtitles/${videoId}.${format}`;
