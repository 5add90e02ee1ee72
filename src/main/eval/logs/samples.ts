// A run's results as samples: the one shape that a log folder and a report are both made from.

import { type SentMedia, sentWith } from '../../../shared/calls';
import { boundsOf, outlineOf, roundBox } from '../../../shared/geometry';
import { allMedia, askedOf, furtherMedia, type Item, keyText } from '../../../shared/items';
import type { ReaderName } from '../../../shared/outcomes';
import type { Trace } from '../../../shared/search';
import type { Run } from '../../store/runs';
import { requestOf } from '../resolve';
import { recordedSettings } from '../run-views';
import type { Services } from '../services';
import { searchScore } from '../turns';
import type { LogHead, Sample } from './format';
import { resultRecord, runRecord } from './record';

/** A sample, and the way to its pictures. */
export interface Pictured {
  sample: Sample;
  /** The original's file, where it is at hand and is a picture. */
  original?: string;
  picture(file: string): Promise<Buffer>;
  /** Equal for equal pictures, also of two samples. Undefined where it takes their bytes to tell. */
  pictureKey?(file: string): string | undefined;
}

const numbered = (name: string, number: number): string => `${name}_${String(number).padStart(2, '0')}.jpg`;

function toolSteps(trace: Trace | null): Sample['tool_steps'] {
  return (trace?.turns ?? []).flatMap(({ steps }, turn) =>
    steps.map(({ tool, arguments: given, label, said, found, picture }) => ({
      ...{ turn, tool, arguments: given, label, result: said, found_target: found },
      picture: picture && {
        img_idx: picture.index,
        parent: picture.parent,
        file: numbered('tool', picture.index),
        bbox: roundBox(boundsOf(outlineOf(picture.view))),
        corners: outlineOf(picture.view).map(([x, y]) => [Math.round(x), Math.round(y)]),
        affine: picture.view.map,
      },
    })),
  );
}

export class RunSamples {
  private readonly positions: Map<string, number>;
  private readonly files;

  constructor(
    private readonly services: Services,
    private readonly run: Run,
    private readonly reader: ReaderName = run.reader,
  ) {
    const { datasets } = services.store;
    this.positions = new Map(datasets.items(run.datasetId).list.map((item, index) => [item.id, index]));
    this.files = datasets.media(run.datasetId);
  }

  /** An item's position in its dataset, as `--indices` counts. */
  indexOf({ id }: Item): number {
    return this.positions.get(id) as number;
  }

  head(): LogHead {
    const { services, run } = this;
    const dataset = services.store.datasets.byId(run.datasetId);
    return {
      run: run.name,
      benchmark: dataset.benchmark,
      model: run.model,
      dataset_file: dataset.source,
      request: requestOf(dataset.name, run),
      settings: recordedSettings(services, { ...run, reader: this.reader }),
      planned: services.gradebook.of(run).items.map((item) => ({ index: this.indexOf(item), id: item.id })),
      record: runRecord(services.gradebook.benchmark(run), run, this.reader),
    };
  }

  /** Which of an item's media was sent. Its file may have been relinked since. */
  private nameOf(item: Item, { path, fingerprint }: SentMedia): string {
    const files = allMedia(item).flatMap(({ name }) => this.files.get(name) ?? []);
    const file = files.find((file) => file.path === path) ?? files.find((file) => file.fingerprint === fingerprint);
    return file?.name ?? item.media.name;
  }

  /** Undefined where the item has no result yet. */
  async of(item: Item): Promise<Pictured | undefined> {
    const { gradebook, media } = this.services;
    const examined = gradebook.detail(this.run, item, this.reader);
    if (!examined) return undefined;
    const { score, answer, verdict, turns, trace } = examined;
    const path = this.files.get(item.media.name)?.path ?? '';
    const now = answer.fingerprint && (await media.fingerprints.ifPresent(path));
    const hasChanged = Boolean(!this.run.settings.gaze && now && now !== answer.fingerprint);
    const original =
      item.media.kind === 'image' && !hasChanged ? await media.pictures.open(path).catch(() => undefined) : undefined;
    const { found, input, output } = searchScore(item, this.run, turns, trace ?? { original: null, turns: [] });
    const steps = toolSteps(trace);
    const more = furtherMedia(item).map(({ name }) => name);
    const frames = sentWith(answer)
      .map((frame) => ({ ...frame, name: this.nameOf(item, frame.sent) }))
      .filter(({ time, name }) => !trace && !(original && time === null && name === item.media.name));
    const judge = verdict ? (verdict.reply?.text ?? verdict.error) : answer.recorded?.judge;
    const asked = askedOf(item);
    const sample: Sample = {
      index: this.indexOf(item),
      id: item.id,
      task: item.task,
      categories: item.groups,
      media: item.media.name,
      more_media: more.length ? more : undefined,
      kind: item.kind,
      question: item.source.question,
      answer: asked.key === null ? null : keyText(asked),
      answer_letter: item.meta?.keyLetter as string | undefined,
      alt_answers: item.alsoRight,
      neg_answers: item.alwaysWrong,
      bbox: item.evidence?.box,
      prediction: score.read,
      chosen: score.chosen,
      values: score.values,
      correct: score.outcome === 'correct',
      outcome: score.outcome,
      machine_outcome: score.machineOutcome,
      matched: score.matched,
      tie_credit: score.tieCredit,
      why: hasChanged ? `${score.why} ${item.media.name} has changed since the model saw it.` : score.why,
      attempts: score.attempts,
      judge_result: typeof judge === 'string' ? { model: verdict?.model ?? 'recorded', reply: judge } : null,
      found_target: (answer.recorded?.search ?? { found }).found,
      tokens: { input, output },
      prompt: turns[0]?.prompt ?? '',
      reply: answer.reply && (answer.reply.text ?? ''),
      turns: turns.flatMap(({ reply }) => (reply ? { text: reply.text, reasoning: reply.reasoning } : [])),
      tool_steps: steps,
      original_image: original && {
        file: `original_image.${original.extension}`,
        width: original.width,
        height: original.height,
      },
      image_url: item.media.url,
      frames: frames.map(({ time, name }, index) => ({
        time,
        file: numbered('frame', index),
        media: more.length ? name : undefined,
      })),
      record: resultRecord(item, examined),
    };
    const views = (trace?.turns ?? []).flatMap((turn) => turn.steps.flatMap((step) => step.picture ?? []));
    const frameIn = (file: string) => frames[sample.frames.findIndex((frame) => frame.file === file)];
    const pictureKey = (file: string) => {
      const frame = frameIn(file);
      return frame && JSON.stringify({ ...frame.sent, frames: frame.sent.frames[frame.place] });
    };
    const picture = (file: string) => {
      const frame = frameIn(file);
      if (frame) return media.resend(this.files.get(frame.name)?.path ?? path, frame.sent, frame.place);
      const view = views.find(({ index }) => numbered('tool', index) === file)?.view;
      const first = turns[0]?.media[0];
      if (!first || !view) throw new Error(`${item.id} has no picture ${file}`);
      return media.pictures.resend(path, { ...first, view });
    };
    return { sample, original: original?.path, picture, pictureKey };
  }
}
