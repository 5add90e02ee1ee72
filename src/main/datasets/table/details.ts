// What a row's plain fields cannot say about an item, such as one that came from another benchmark.
import { z } from 'zod';
import type { Fields } from '../../formats/fields';
import { DETAILS_FIELD, questionSchema, readDetails } from '../details';

const texts = z.array(z.string());

const medium = z.object({
  name: z.string().min(1),
  kind: z.enum(['video', 'image']),
  url: z.url({ protocol: /^https?$/ }).optional(),
  start: z.number().optional(),
  end: z.number().optional(),
  optional: z.literal(true).optional(),
});

export const exactSchema = questionSchema
  .extend({
    id: z.string().min(1),
    source: z.object({ question: z.string(), answer: z.string() }),
    media: medium,
    moreMedia: z.array(medium),
    groups: texts,
    conflict: z.object({ set: z.string(), match: z.string() }),
    sharedReply: z.string(),
    extra: z.record(z.string(), z.unknown()),
  })
  .partial();

const schema = z
  .object({
    /** The question is of this kind, and taken whole, whatever its lines and its answer look like. */
    kind: questionSchema.shape.kind.exclude(['choice']),
    check: questionSchema.nullable(),
    /** One more picture, which only illustrates the question. */
    picture: z.string(),
    /** The windows and kinds of the media after the first. */
    moreMedia: z.array(
      z.object({ kind: z.enum(['video', 'image']), start: z.number().optional(), end: z.number().optional() }),
    ),
    evidenceSpans: z.array(z.tuple([z.number(), z.number()])),
    facets: z.record(z.string(), z.string()),
    meta: z.record(z.string(), z.unknown()),
    /** In a benchmark's own export: its id, and the item's task there. */
    benchmark: z.string(),
    task: z.string(),
    target: z.tuple([z.number(), z.number(), z.number(), z.number()]),
    alsoRight: texts,
    alwaysWrong: texts,
    persona: z.string(),
    subgroup: z.string(),
    /** The name that matching questions share within their group. */
    match: z.string(),
    /** In a benchmark's own export: the video's subtitle file, and the seconds to take off its times. */
    subtitles: z.object({ file: z.string(), offset: z.number().optional() }),
    /** The medium is a picture, though its file's name does not say so. */
    still: z.boolean(),
    withheld: z.literal(true),
    /** In a release's own table: the parts of the item that the row would give otherwise, and the video's gaze files. */
    exact: exactSchema,
    gaze: z.object({ file: z.string().optional(), overlayVideo: z.string().optional() }),
  })
  .partial();

export type Details = z.infer<typeof schema>;

export const detailsOf = (fields: Fields): Details => readDetails(schema, fields.raw(DETAILS_FIELD));
