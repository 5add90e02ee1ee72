// What the catalogue says of a benchmark, and where its files are downloaded from. For benchmark files and code alike.
import { z } from 'zod';

const text = z.string().min(1);
const oneOrMore = <T extends z.ZodType>(one: T) => z.union([one, z.array(one).min(1)]);
const repoId = z.string().regex(/^\w[\w.-]*\/\w[\w.-]*$/, 'A repository is written OWNER/NAME.');
const folder = text.regex(
  /^(?!\/)(?!(?:.*\/)?\.\.(?:\/|$))[^\\:]+$/,
  'A folder lies within the download, with / between its parts.',
);
const files = oneOrMore(text).describe('Paths in the repository. * stands for part of a name, and ** for any folders');

const repo = z.strictObject({
  hub: oneOrMore(repoId).optional().describe('A Hugging Face data set. Later ids are tried if the first is not found'),
  github: repoId.optional().describe('A GitHub repository'),
  revision: text.optional().describe('A commit, branch or tag. Left out, the newest commit at the first download'),
});

const questionFiles = repo.extend({
  files,
  folder: folder.optional().describe('Puts them in this folder. Left out, they lie as in the repository'),
  unpack: z.boolean().optional().describe('They are zips, to be unpacked whole where they lie'),
});

const mediaFiles = repo.extend({
  files: files.describe(
    'Loose media, or archives of them: .zip, .tar, .tar.gz, and tars in parts (videos.tar.part.aa), joined in name order',
  ),
  folder: folder.describe(
    'Where the importer expects these media. FOLDER/a/b.mp4 is the file or member whose path is, or ends in, a/b.mp4',
  ),
  frames_per_second: z
    .number()
    .min(0.01)
    .max(1000)
    .optional()
    .describe('NAME.avi is joined from the JPEG frames in a folder NAME'),
});

export const downloadSchema = repo.extend({
  questions: z
    .array(z.union([text, questionFiles]))
    .min(1)
    .describe('Fetched whole, before the import. An entry that names no repository uses the one above'),
  media: z
    .array(mediaFiles)
    .optional()
    .describe('Fetched as items need them. The first entry that has a file gives it'),
  withheld: z
    .array(z.strictObject({ folder, note: text.describe('How to get them') }))
    .optional()
    .describe('Media that the authors cannot publish'),
  read: folder.optional().describe('The file or folder that is imported. Left out, the whole download'),
});

export const aboutSchema = z
  .strictObject({
    tests: text.describe('What it tests, in a sentence'),
    paper: z.url({ protocol: /^https$/ }),
    licence: text,
    questions: z.number().int().min(1),
    gigabytes: z.number().min(0).describe('The size of all its media, as published'),
    gated: z.boolean().describe('Its terms must be accepted on the hub'),
  })
  .partial();

export type RepoRef = z.output<typeof repo>;
export type DownloadSource = z.output<typeof downloadSchema>;
export type About = z.output<typeof aboutSchema>;
