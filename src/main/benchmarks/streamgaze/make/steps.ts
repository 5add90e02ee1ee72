// A model names what is in each episode, from a crop of the ring and from frames with the ring blacked out.
import { z } from 'zod';
import { ATTRIBUTES } from '../../../../shared/benchmarks/streamgaze';
import type { Episode, Thing } from '../../../../shared/benchmarks/streamgaze-schemas';
import type { GazeSource } from '../../../../shared/requests';
import { count } from '../../../../shared/text';
import { refOf, videosOf } from '../../../curation/make/media';
import { type MediumRef, readNote, writeNote } from '../../../curation/make/notes';
import { type AskFor, type CallGuess, line, type Scope, type StepKind, showing } from '../../../curation/make/step';
import { isFile } from '../../../formats/source';
import { ringViewShape, ringViews } from '../../../media/ring-views';
import type { MediaRequest } from '../../../media/service';
import { changeGazeNotes, gazeNotes } from './notes';

const VIEW = { kind: 'image', frames: 1, maxSide: 768 } as const;
const MOST_KNOWN_NAMES = 80;

const thing = z
  .object({ name: line, description: z.string().nullish() })
  .transform(({ name, description }): Thing => ({ name, caption: description ?? undefined }));

const showingRing =
  (side: 'inside' | 'outside'): CallGuess =>
  (capabilities, video, text) => {
    const { pictures, size } = ringViewShape(video, side);
    const one = showing({ path: '', ...VIEW })(capabilities, { ...size, duration: 0 }, text);
    return { ...one, pictures, input: one.input + (pictures - 1) * capabilities.pictureTokens(one.size ?? size) };
  };

interface Look {
  medium: MediumRef;
  episode: Episode;
  view(side: 'inside' | 'outside'): Promise<MediaRequest[]>;
}

/** A step with a task for each episode that `lacks` something. `write` says what to add to it. */
function episodeStep(
  prompts: StepKind['prompts'],
  lacks: (episode: Episode) => boolean,
  write: (look: Look, ask: AskFor) => Promise<Partial<Episode> | undefined>,
): StepKind {
  const pending = ({ services: { store, media }, dataset, request }: Scope) => {
    const videos = videosOf(store, dataset, request.media);
    const all = videos.flatMap((file) => {
      const medium = refOf(store, dataset, file);
      const canBeSeen = file.info.gaze !== undefined && isFile(file.path);
      return gazeNotes(medium)
        .episodes.filter(lacks)
        .map((episode) => ({ file, medium, episode, canBeSeen }));
    });

    const tasks = all
      .filter(({ canBeSeen }) => canBeSeen)
      .map(({ file, medium, episode }) => {
        const view: Look['view'] = async (side) => {
          const paths = await ringViews(
            store.cache,
            await media.video(file.path),
            file.info.gaze as GazeSource,
            episode,
            side,
          );
          return paths.map((path) => ({ path, ...VIEW }));
        };
        const work = async (ask: AskFor, model: string) => {
          const written = await write({ medium, episode, view }, ask);
          if (!written) return;
          // A person may have changed the episode meanwhile, and their version stands.
          const isAsAsked = (other: Episode) => JSON.stringify(other) === JSON.stringify(episode);
          const models = [...new Set([...(episode.models ?? []), model])];
          changeGazeNotes(medium, ({ episodes }) => ({
            episodes: episodes.map((episode) =>
              isAsAsked(episode) ? { ...episode, ...written, models, checked: false } : episode,
            ),
          }));
        };
        return { id: `${file.name}/${episode.id}`, work };
      });
    const episodes = all.length ? undefined : videos.flatMap((file) => gazeNotes(refOf(store, dataset, file)).episodes);
    if (episodes?.length === 0) return { tasks, waiting: 'There is no episode yet. Find the fixations first.' };
    if (episodes?.every(({ main }) => !main))
      return { tasks, waiting: 'No episode has a main object yet. List the objects first.' };
    const blind = all.length - tasks.length;
    return {
      tasks,
      waiting: blind
        ? `The video or the raw gaze of ${count(blind, 'episode')} is missing, so a model cannot be shown them.`
        : undefined,
    };
  };
  return { prompts, pending };
}

/** The names given so far, so that one object keeps one name. Fixed at the first asking, so that a resume repeats the request. */
function knownNames({ medium, episode }: Look): string {
  const kind = `names ${episode.start}`;
  const fixed = readNote<string>(medium, kind);
  if (fixed !== undefined) return fixed;
  const things = gazeNotes(medium).episodes.flatMap(({ main, inside, outside }) =>
    [main ?? [], inside, outside].flat(),
  );
  const names = [...new Set(things.map(({ name }) => name))].slice(-MOST_KNOWN_NAMES).join('; ') || 'none yet';
  writeNote(medium, kind, names);
  return names;
}

export const objects = episodeStep(
  { 'make-objects-inside': showingRing('inside'), 'make-objects-outside': showingRing('outside') },
  ({ main }) => !main,
  async (look, ask) => {
    const known = knownNames(look);
    const ring = await ask({
      prompt: 'make-objects-inside',
      values: { known },
      media: () => look.view('inside'),
      reply: z.object({ gazed: thing, others: z.array(thing) }),
    });
    if (!ring) return undefined;
    const around = await ask({
      prompt: 'make-objects-outside',
      values: { known, inside: [ring.gazed, ...ring.others].map(({ name }) => name).join('; ') },
      media: () => look.view('outside'),
      reply: z.object({ objects: z.array(thing) }),
    });
    const { inside, outside } = look.episode;
    return (
      around && {
        main: ring.gazed,
        inside: inside.length ? inside : ring.others,
        outside: outside.length ? outside : around.objects,
      }
    );
  },
);

const attributeKind = z.preprocess((kind) => String(kind).toLowerCase().replace('color', 'colour'), z.enum(ATTRIBUTES));

export const attributes = episodeStep(
  { 'make-attribute': showingRing('inside') },
  ({ main, attribute }) => main !== undefined && !attribute,
  async ({ episode: { main }, view }, ask) => {
    const attribute = await ask({
      prompt: 'make-attribute',
      values: { name: main?.name ?? '', description: main?.caption ?? 'none' },
      media: () => view('inside'),
      reply: z.object({ kind: attributeKind, right: line, wrong: z.array(line).length(3) }),
    });
    return attribute && { attribute };
  },
);
