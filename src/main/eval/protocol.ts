// The settings that papers state beside a score: a frame rate, timestamps, repeats, a seed, rotated options and a training step.
import { AppError } from '../../shared/errors';
import { askedMedia, type Item } from '../../shared/items';
import type { RunRequest } from '../../shared/requests';
import { rotationsOf } from '../../shared/rotation';
import type { RunSettings } from '../../shared/runs';
import { count } from '../../shared/text';
import type { ModelCapabilities } from '../models/capabilities';

type Protocol = Pick<RunSettings, 'repeats' | 'seed' | 'circular' | 'step'>;
type Sampling = NonNullable<RunSettings['sampling']>;

/** At a frame rate, for a model with no limit of its own. It is Qwen-VL's. */
const MOST_FRAMES = 768;
const ANIMATED = /\.(?:gif|webp|apng)$/i;

/** With a frame rate, `frames` is the most that a video gets. */
export function frameSettings(
  { fps, timestamps, frames, mode }: RunRequest,
  model: string,
  { readsFiles, limits }: ModelCapabilities,
): Partial<Sampling> {
  if (mode === 'text-only' || !(fps || timestamps)) return {};
  if (readsFiles)
    throw new AppError(
      'input',
      `"${model}" is sent whole videos, and picks its own frames. Leave out ${fps ? '--fps' : '--timestamps'}, or choose a model that takes frames.`,
    );
  return {
    ...(fps && { fps, frames: frames ?? Math.min(limits.pictures ?? MOST_FRAMES, MOST_FRAMES) }),
    ...(timestamps && { timestamps }),
  };
}

/** The seed of a sample stays with the selection, so that a sample's replies serve the whole run. */
export function protocolOf({ repeats = 1, seed, sample, circular, step, likelihood }: RunRequest): Protocol {
  if (repeats > 1 && likelihood)
    throw new AppError('input', 'Likelihoods are the same in every repeat. Leave out --repeats or --likelihood.');
  return {
    repeats: repeats > 1 ? repeats : undefined,
    seed: sample === undefined ? seed : undefined,
    circular: circular || undefined,
    step,
  };
}

/**
 * What keeps a run's replies apart from those to equal requests. Undefined for most runs. Nothing else may tell two
 * checkpoints at one address apart, so a step goes with its label, which names the training run.
 */
export function replyScope({ seed, step, label }: RunSettings): object | undefined {
  return (seed ?? step) === undefined ? undefined : { seed, step, label: step === undefined ? undefined : label };
}

/** For a run's identity. It is empty at the defaults, so that stored identities still match. */
export function protocolIdentity(settings: RunSettings): object[] {
  const [{ repeats, circular }, scope] = [settings, replyScope(settings)];
  return repeats || circular || scope ? [{ repeats, circular, ...scope }] : [];
}

/** Leaves out the choice questions that cannot be rotated, or always giving one letter would still score. */
export function rotatable(items: Item[]): { items: Item[]; warnings: string[] } {
  const kept = items.filter((item) => item.kind !== 'choice' || rotationsOf(item) > 1);
  const others = kept.filter(({ kind }) => kind !== 'choice').length;
  if (items.length > 0 && others === kept.length)
    throw new AppError(
      'input',
      'None of the chosen questions has options in its text to rotate. Choose other tasks, or leave out --circular.',
    );
  return {
    items: kept,
    warnings: [
      kept.length < items.length &&
        `${count(items.length - kept.length, 'choice question')} will be left out, as the prompt holds no options that can be rotated.`,
      others > 0 && `${count(others, 'item')} with no options to rotate will be asked in the usual way.`,
    ].filter((warning) => warning !== false),
  };
}

/** The items that the protocol can be applied to, and what to say before the run. */
export function underProtocol(
  items: Item[],
  { sampling, circular, repeats, seed, model: identity }: Omit<RunSettings, 'prompts'>,
  model: string,
  { takesSeed }: ModelCapabilities,
): { items: Item[]; warnings: string[] } {
  const hasFrames = (item: Item) => askedMedia(item).some(({ kind, name }) => kind === 'video' || ANIMATED.test(name));
  if ((sampling?.fps || sampling?.timestamps) && items.length > 0 && !items.some(hasFrames))
    throw new AppError(
      'input',
      `The chosen questions are about pictures, which have no frames. Leave out ${sampling.fps ? '--fps' : '--timestamps'}.`,
    );
  const kept = circular ? rotatable(items) : { items, warnings: [] };
  if (seed !== undefined && !takesSeed)
    kept.warnings.push(`"${model}" takes no seed, so the seed only keeps this run's replies apart from other runs'.`);
  if (repeats && identity.parameters?.temperature === 0)
    kept.warnings.push(`"${model}" has a temperature of 0, so its repeats will hardly differ.`);
  return kept;
}
