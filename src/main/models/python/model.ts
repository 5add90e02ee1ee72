// A user's own Python class, as a model. It takes a file and a window instead of frames.

import PQueue from 'p-queue';
import type { Reply } from '../../../shared/calls';
import type { MediaRequest } from '../../media/request';
import { subtitleText } from '../conversation';
import { type CallContext, CallError, localSeedOf, type ModelRequest, mediaOf, textOf } from '../model';
import { type ProcessOptions, PythonProcess } from './process';

interface HostMessage {
  parameters: number;
  /** Modules and weights that have been loaded since the last message. */
  files: string[];
  text: string | null;
  seconds: number | null;
}

export interface PythonOptions extends Pick<ProcessOptions, 'python' | 'logFile' | 'secrets'> {
  module: string;
  className: string;
  location: string;
  timeoutSeconds: number;
  loadSeconds: number;
  /** Hand over a clip even where the benchmark's protocol gives the whole video with its times. */
  cutClips: boolean;
}

/** `Run(file, inp, start_time, end_time, ...)`: with fewer, it cannot be told the window. */
const WITH_WINDOW = 4;
const TRUSTED =
  "By this benchmark's protocol, the Python model gets the whole video and a window, and is trusted to keep to it. Set cut_clips: true to give it only the window.";

/** A benchmark whose protocol hands over the whole video also says when in it the question is put. */
const getsWholeVideo = (media: MediaRequest, cutClips: boolean): boolean =>
  !cutClips && media.questionTime !== undefined;

/** Whether the request gets a clip although `cut_clips` is not set, which its model's identity does not say. */
export function isCutByDefault(request: ModelRequest, cutClips: boolean): boolean {
  const [media] = mediaOf(request);
  return (
    !cutClips && media !== undefined && (media.start ?? media.end) !== undefined && !getsWholeVideo(media, cutClips)
  );
}

export class PythonModel {
  private readonly turns = new PQueue({ concurrency: 1 });
  private running: { process: PythonProcess; parameters: number } | undefined;
  private starting: PythonProcess | undefined;

  /** `onFiles` gets the user's own modules and weights as the model loads them, relative to its module's folder. */
  constructor(
    readonly options: PythonOptions,
    private readonly onFiles: (files: string[]) => void,
  ) {}

  private async started(signal: AbortSignal) {
    if (this.running?.process.alive) return this.running;
    const { module, className } = this.options;
    const process = new PythonProcess({
      ...this.options,
      script: 'host.py',
      args: [module, className],
      title: className,
    });
    this.starting = process;
    const {
      error,
      parameters = 0,
      files = [],
    } = await process.exchange<HostMessage>(undefined, this.options.loadSeconds, signal);
    if (error) {
      process.stop();
      throw new CallError(
        'fatal',
        `${this.options.className} could not be loaded. Check python, module and class of ${this.options.location}.\n${error}`,
      );
    }
    this.running = { process, parameters };
    this.onFiles(files);
    return this.running;
  }

  private async call(request: ModelRequest, context: CallContext): Promise<Reply> {
    context.signal.throwIfAborted();
    const { process, parameters } = await this.started(context.signal);
    const [media, extra] = mediaOf(request);
    const file =
      media && (await context.file(media, !getsWholeVideo(media, this.options.cutClips) || parameters < WITH_WINDOW));
    const { path = null, start = 0, end = 0, shift = 0 } = file ?? {};
    const prompt = (media ? subtitleText(media, shift) : '') + textOf(request);
    const askedAt = media?.questionTime === 0 ? 0 : (media?.questionTime ?? end + shift) - shift;
    const {
      error,
      text = null,
      seconds,
      files = [],
    } = await process.exchange<HostMessage>(
      {
        arguments: [path, prompt, start, end, askedAt, false, false, extra?.path ?? null],
        system: request.system,
        seed: localSeedOf(request),
      },
      this.options.timeoutSeconds,
      context.signal,
    );
    this.onFiles(files);
    if (error) throw new CallError('item', error);
    return { text, seconds: seconds ?? undefined, warning: file?.showsMore ? TRUSTED : undefined };
  }

  readonly generate = (request: ModelRequest, context: CallContext): Promise<Reply> =>
    this.turns.add(() => this.call(request, context));

  stop(): void {
    this.starting?.stop();
  }
}
