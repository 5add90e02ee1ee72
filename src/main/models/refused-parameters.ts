// Parameters that a server has refused. They are remembered in the workspace, so that each is refused only once.
import { z } from 'zod';
import { diskFile } from '../formats/source';
import { writeWhole } from '../formats/write';

type Parameters = Record<string, unknown>;

/** A reply means the same without these. Any other refused parameter stops the run, for the user to decide. */
const OPTIONAL = [
  'temperature',
  'top_p',
  'top_k',
  'seed',
  'stop',
  'presence_penalty',
  'frequency_penalty',
  'repetition_penalty',
];
const OTHER_NAME: Record<string, string> = { max_tokens: 'max_completion_tokens', max_completion_tokens: 'max_tokens' };

/** Kept among the names, for a model that chat completions refuse altogether, or with tools. */
const CHAT = { always: '(chat)', withTools: '(chat with tools)' };

const fileSchema = z.record(z.string(), z.array(z.string()));

export class RefusedParameters {
  private refused: string[];

  /** `id` stands for the model and all its settings, so that a change to them starts afresh. */
  constructor(
    private readonly file: string,
    private readonly id: string,
    private readonly configured: Parameters,
  ) {
    this.refused = this.read()[id] ?? [];
  }

  // Without the file, the only loss is one more refusal, so no trouble with it may stop a run.
  private read(): z.infer<typeof fileSchema> {
    try {
      return fileSchema.parse(JSON.parse(diskFile(this.file).text()));
    } catch {
      return {};
    }
  }

  private keep(refused: string[]): void {
    this.refused = refused;
    try {
      writeWhole(this.file, JSON.stringify({ ...this.read(), [this.id]: refused.length ? refused : undefined }));
    } catch {
      // As for reading.
    }
  }

  private wanted(seed: number | undefined): Parameters {
    return seed === undefined ? this.configured : { ...this.configured, seed };
  }

  /** What to send now. `seed` is a request's own. */
  parameters(seed?: number): Parameters {
    const sent = Object.entries(this.wanted(seed)).flatMap(([name, value]) => {
      if (!this.refused.includes(name)) return [[name, value]];
      return name in OTHER_NAME ? [[OTHER_NAME[name], value]] : [];
    });
    return Object.fromEntries(sent);
  }

  /** What differs from the config, in words for the run's record. */
  notes(seed?: number): string[] {
    const wanted = this.wanted(seed);
    return this.refused
      .filter((name) => name in wanted)
      .map((name) =>
        name in OTHER_NAME
          ? `The server refused ${name}, so it is sent as ${OTHER_NAME[name]}.`
          : `The server refused ${name} ${JSON.stringify(wanted[name])}, so it is left out and the server's own applies.`,
      );
  }

  /** Whether the request that had `sent` is worth making again. */
  learn(name: string, sent: Parameters): boolean {
    if (
      !(name in sent && (name in this.configured || name === 'seed')) ||
      !(name in OTHER_NAME || OPTIONAL.includes(name))
    )
      return false;
    if (!this.refused.includes(name)) this.keep([...this.refused, name]);
    return !(name in this.parameters());
  }

  refusesChat(hasTools: boolean): boolean {
    return this.refused.includes(CHAT.always) || (hasTools && this.refused.includes(CHAT.withTools));
  }

  learnChatIsRefused(forTools: boolean): void {
    if (!this.refusesChat(forTools)) this.keep([...this.refused, forTools ? CHAT.withTools : CHAT.always]);
  }

  forget(): void {
    if (this.refused.length) this.keep([]);
  }
}
