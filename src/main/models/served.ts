// A model behind an HTTP API: its provider, its endpoints, and what its calls have learned.
import type { Reply } from '../../shared/calls';
import type { ListedModel } from '../../shared/models';
import { anthropicProvider } from './anthropic';
import { batchSupport, ServedBatches } from './batch/client';
import { Endpoints } from './endpoints';
import { geminiProvider } from './gemini';
import { type CallContext, CallError, type Model, type ModelRequest, type RateLimiter, seedOf, textOf } from './model';
import { ollamaProvider } from './ollama';
import { openAiProvider } from './openai';
import type { Provider } from './provider';
import { AdaptiveRateLimiter } from './rate-limiter';
import { Blocked, LostFile, NeedsResponses, RefusedParameter } from './refusals';
import type { RefusedParameters } from './refused-parameters';
import { needsResponses, responsesProvider } from './responses';
import { keysAmong, Secrets } from './secrets';
import type { ServerOptions } from './server-options';
import type { ServedSettings } from './settings';
import { Uploads } from './uploads';
import { withPlausibleUsage } from './usage';

const providerOf = ({ provider }: ServedSettings): Provider =>
  provider === 'ollama'
    ? ollamaProvider()
    : { chat: openAiProvider, anthropic: anthropicProvider, gemini: geminiProvider }[provider];

const LIST_SECONDS = 30;
/** Far more than any tokenizer manages on a prompt. */
const MOST_CHARACTERS_A_TOKEN = 6;
const TOOLS_DROPPED =
  'The server counted too few prompt tokens to have shown the model its tools. Use a model whose chat template takes tools, or run without them.';

/** A chat template that knows nothing of tools leaves them out, and the server says nothing. */
function droppedTools(request: ModelRequest, { usage, toolCalls }: Reply): boolean {
  if (!request.tools?.length || request.turns?.length || toolCalls || !usage?.input) return false;
  return usage.input * MOST_CHARACTERS_A_TOKEN < textOf(request).length + JSON.stringify(request.tools).length;
}

export async function listModels(settings: ServedSettings, key: string | undefined): Promise<ListedModel[]> {
  const secrets = new Secrets([key]);
  const listed = await secrets.hideIn(
    providerOf(settings).list(
      { ...settings.options, key, secrets, listing: true, timeoutSeconds: LIST_SECONDS },
      new AbortController().signal,
    ),
  );
  return listed.sort((a, b) => a.id.localeCompare(b.id));
}

export class ServedModel {
  readonly rateLimiter: RateLimiter;
  readonly batch: Model['batch'];
  private readonly provider: Provider;
  private readonly endpoints: Endpoints;
  private readonly uploads = new Uploads();
  private readonly secrets: Secrets;

  constructor(
    private readonly settings: ServedSettings,
    private readonly key: string | undefined,
    readonly refusedParameters: RefusedParameters,
  ) {
    this.rateLimiter = new AdaptiveRateLimiter(settings.rateLimits);
    this.provider = providerOf(settings);
    this.endpoints = new Endpoints(settings.servers);
    this.secrets = new Secrets([key, ...keysAmong(settings.options.parameters)]);
    this.batch = batchSupport(settings.provider, settings.options) && new ServedBatches(settings.provider, this);
  }

  /** Anthropic's API has no seed. */
  private seedFor(request: ModelRequest): number | undefined {
    const { provider, options } = this.settings;
    return provider === 'anthropic' ? undefined : seedOf(request, options.parameters.seed);
  }

  /** The API that a request goes to, and the options that it goes with now. */
  route(request: ModelRequest, server = this.settings.options.server): { provider: Provider; options: ServerOptions } {
    const { key, uploads, secrets, settings, refusedParameters: refused } = this;
    const options = {
      ...settings.options,
      server,
      key,
      parameters: refused.parameters(this.seedFor(request)),
      uploads,
      secrets,
    };
    const leavesChat =
      settings.provider === 'chat' &&
      (needsResponses(request, options) || refused.refusesChat(Boolean(request.tools?.length)));
    return { provider: leavesChat ? responsesProvider : this.provider, options };
  }

  /** Remembered only once it has worked, since a gateway may pass on chat's refusal and have no Responses API. */
  private async sendToResponses(refusal: NeedsResponses, send: () => Promise<Reply>): Promise<Reply> {
    const reply = await send().catch((error) => {
      if (!(error instanceof CallError) || error.failure !== 'fatal') throw error;
      throw new CallError('fatal', `${refusal.message} So the Responses API was tried. ${error.message}`);
    });
    this.refusedParameters.learnChatIsRefused(refusal.forTools);
    return reply;
  }

  private async send(server: string, request: ModelRequest, context: CallContext, forced?: Provider): Promise<Reply> {
    const { provider: usual, options } = this.route(request, server);
    const provider = forced ?? usual;
    const notes = this.refusedParameters.notes(this.seedFor(request));
    const call = async () => {
      const response = await provider.send(await provider.bodyOf(request, context, options), options, context.signal);
      return provider.replyOf(response, request.turns?.length ?? 0, options);
    };
    try {
      const reply = withPlausibleUsage(await this.secrets.hideIn(call()));
      if (reply.warning) notes.push(reply.warning);
      if (droppedTools(request, reply)) notes.push(TOOLS_DROPPED);
      return { ...reply, warning: notes.join(' ') || undefined };
    } catch (error) {
      if (error instanceof RefusedParameter && this.refusedParameters.learn(error.parameter, options.parameters))
        return this.send(server, request, context, forced);
      if (error instanceof NeedsResponses && provider === openAiProvider)
        return this.sendToResponses(error, () => this.send(server, request, context, responsesProvider));
      return this.replyToFailure(error);
    }
  }

  /** A prompt that a filter turned down has its answer. Any other error is thrown. */
  private replyToFailure(error: unknown): Reply {
    if (error instanceof Blocked)
      return { text: null, refusal: error.message, finishReason: 'content_filter', usage: { input: 0, output: 0 } };
    if (error instanceof LostFile) this.uploads.forget();
    throw error;
  }

  /** As `send`, for a result of a batch, which may have gone with parameters that have been refused since. */
  readBatched(endpoint: string, turn: number, respond: (options: ServerOptions) => unknown): Reply | undefined {
    const { settings, refusedParameters: refused } = this;
    const provider = endpoint.endsWith('/responses') ? responsesProvider : this.provider;
    const { options: now } = this.route({ parts: [] });
    const options = { ...now, parameters: { ...settings.options.parameters, ...now.parameters } };
    // The request may have had a seed of its own, for the server to refuse.
    const sent = { seed: 0, ...options.parameters };
    try {
      const reply = withPlausibleUsage(
        this.secrets.hide(provider.replyOf(respond({ ...options, parameters: sent }), turn, options)),
      );
      return { ...reply, warning: [...refused.notes(), reply.warning ?? ''].join(' ').trim() || undefined };
    } catch (error) {
      if (error instanceof RefusedParameter && refused.learn(error.parameter, sent)) return undefined;
      if (!(error instanceof NeedsResponses && provider === openAiProvider)) return this.replyToFailure(error);
      refused.learnChatIsRefused(error.forTools);
      return undefined;
    }
  }

  at(server: string): Model['generate'] {
    return (request, context) => this.send(server, request, context);
  }

  readonly generate = (request: ModelRequest, context: CallContext): Promise<Reply> =>
    this.endpoints.use((server) => this.send(server, request, context));
}
