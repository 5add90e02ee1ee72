// Gemini's own API: generateContent, and resumable uploads that are processed before they can be used.
import { z } from 'zod';
import { Broken, checked, type Dialect, decoded, type Incoming, KEY, type Outgoing } from './dialect';

const LARGEST_REQUEST = 100e6;

const part = z.strictObject({
  text: z.string().min(1).optional(),
  thought: z.boolean().optional(),
  thoughtSignature: z.string().optional(),
  inlineData: z.strictObject({ mimeType: z.enum(['image/jpeg', 'video/mp4']), data: z.string() }).optional(),
  fileData: z.strictObject({ mimeType: z.string(), fileUri: z.string() }).optional(),
  videoMetadata: z.strictObject({ fps: z.number().positive().max(24) }).optional(),
  mediaProcessing: z.enum(['STATIC', 'AGENTIC']).optional(),
  functionCall: z.strictObject({ name: z.string(), args: z.looseObject({}) }).optional(),
  functionResponse: z.strictObject({ name: z.string(), response: z.looseObject({}) }).optional(),
});
const declaration = z.strictObject({
  name: z.string(),
  description: z.string(),
  parametersJsonSchema: z.looseObject({}),
});
const request = z.strictObject({
  contents: z.array(z.strictObject({ role: z.enum(['user', 'model']), parts: z.array(part).min(1) })).min(1),
  tools: z.array(z.strictObject({ functionDeclarations: z.array(declaration).min(1) })).optional(),
  systemInstruction: z.strictObject({ role: z.string().optional(), parts: z.array(part).length(1) }).optional(),
  safetySettings: z.array(z.unknown()).optional(),
  generationConfig: z.strictObject({
    temperature: z.number().optional(),
    topP: z.number().optional(),
    seed: z.int32().optional(),
    mediaResolution: z.string().optional(),
    maxOutputTokens: z.number().optional(),
    thinkingConfig: z
      .strictObject({
        includeThoughts: z.boolean(),
        thinkingLevel: z.string().optional(),
        thinkingBudget: z.number().optional(),
      })
      .optional(),
  }),
});

const error = (code: number, status: string, message: string, details: object[] = []): Outgoing => ({
  status: code,
  body: { error: { code, status, message, details } },
});
const invalid = (message: string) => error(400, 'INVALID_ARGUMENT', message);

function checkTurns({ contents }: z.infer<typeof request>): void {
  contents.forEach(({ parts }, index) => {
    const calls = parts.filter((own) => own.functionCall);
    if (calls[0] && !calls[0].thoughtSignature)
      throw new Broken(invalid('Function call is missing a thought_signature.'));
    const responses = contents[index + 1]?.parts.filter((own) => own.functionResponse) ?? [];
    if (responses.length !== calls.length) throw new Broken(invalid('Each function call needs one function response.'));
  });
}

function checkConfig({ generationConfig: config }: z.infer<typeof request>, path: string): void {
  const { thinkingBudget, thinkingLevel } = config.thinkingConfig ?? {};
  const complaint = [
    thinkingBudget !== undefined && thinkingLevel && 'You can only set only one of thinking budget and thinking level.',
    thinkingBudget === 0 && 'Budget 0 is invalid. This model only works in thinking mode.',
    Number(thinkingBudget) > 32_768 && `The thinking budget (${thinkingBudget}) is invalid.`,
    thinkingLevel === 'MINIMAL' && 'Thinking level MINIMAL is not supported for this model.',
    thinkingLevel === 'NONE' && 'Request contains an invalid argument.',
    /gemini-3\.[6-9]/.test(path) &&
      (config.temperature ?? config.topP) !== undefined &&
      'temperature is not supported.',
    /future/.test(path) && config.topP !== undefined && 'topP is not supported for this model.',
  ].find(Boolean);
  if (complaint) throw new Broken(invalid(complaint));
}

export function geminiDialect(): Dialect & { files: { chunks: Buffer[]; state: string }[] } {
  const files: { chunks: Buffer[]; state: string }[] = [];
  const described = (index: number) => ({ name: `files/${index}`, uri: `files/${index}`, state: files[index]?.state });

  const aboutFiles = ({ url, headers, bytes }: Incoming): Outgoing | undefined => {
    if (url.pathname === '/upload/v1beta/files') {
      const index = files.push({ chunks: [], state: 'PROCESSING' }) - 1;
      return { body: {}, headers: { 'x-goog-upload-url': `${url.origin}/session/${index}` } };
    }
    const [, kind, index] = /^\/(session|v1beta\/files)\/(\d+)/.exec(url.pathname) ?? [];
    const file = files[Number(index)];
    if (!file) return undefined;
    if (kind !== 'session') {
      file.state = 'ACTIVE';
      return { body: described(Number(index)) };
    }
    file.chunks.push(bytes);
    const status = headers['x-goog-upload-command']?.includes('finalize') ? 'final' : 'active';
    return { body: { file: described(Number(index)) }, headers: { 'x-goog-upload-status': status } };
  };

  const uploaded = (uri: string): Buffer => {
    const file = files[Number(uri.split('/')[1])];
    if (file?.state === 'ACTIVE') return Buffer.concat(file.chunks);
    throw new Broken(error(400, 'FAILED_PRECONDITION', 'The File is not in an ACTIVE state.'));
  };

  return {
    base: '',
    config: { model_type: 'gemini' },
    files,
    read(incoming) {
      const { headers, url, bytes } = incoming;
      if (headers['x-goog-api-key'] !== KEY)
        throw new Broken(error(400, 'INVALID_ARGUMENT', 'API key not valid.', [{ reason: 'API_KEY_INVALID' }]));
      if (url.pathname === '/v1beta/models') {
        const methods = { seer: 'generateContent', other: 'generateContent', embedder: 'embedContent' };
        const models = Object.entries(methods).map(([id, method]) => ({
          name: `models/${id}`,
          supportedGenerationMethods: [method],
        }));
        return { body: { models } };
      }
      const aboutFile = aboutFiles(incoming);
      if (aboutFile) return aboutFile;
      if (!/^\/v1beta\/models\/[\w.-]+:generateContent$/.test(url.pathname))
        throw new Broken(error(404, 'NOT_FOUND', 'Not found'));
      if (bytes.length > LARGEST_REQUEST) throw new Broken(invalid('Request payload size exceeds the limit.'));
      const body = checked(request, incoming, invalid);
      checkTurns(body);
      const parts = body.contents.flatMap((content) => content.parts);
      // The real one may let the model choose its frames, and say nothing.
      if (
        parts.some(
          (own) => (own.inlineData ?? own.fileData)?.mimeType.startsWith('video') && own.mediaProcessing !== 'STATIC',
        )
      )
        throw new Broken(invalid('A video needs STATIC processing.'));
      checkConfig(body, url.pathname);
      const inline = (type: string) =>
        parts.flatMap(({ inlineData }) => (inlineData?.mimeType === type ? decoded(inlineData.data) : []));
      return {
        system: body.systemInstruction?.parts[0]?.text,
        text: parts
          .flatMap((own) => own.text ?? (own.functionResponse?.response.output as string | undefined) ?? [])
          .join('\n'),
        pictures: inline('image/jpeg'),
        clips: [
          ...inline('video/mp4'),
          ...parts.flatMap(({ fileData }) => (fileData ? uploaded(fileData.fileUri) : [])),
        ],
        turns: (body.contents.length - 1) / 2,
        hasTools: body.tools !== undefined,
        body,
      };
    },
    say(said) {
      const ends = 'ends' in said ? said.ends : undefined;
      if (ends === 'blocked') return { body: { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } } };
      const parts: object[] = [{ text: 'Thinking.', thought: true }];
      if ('text' in said) parts.push({ text: said.text });
      if ('tool' in said)
        parts.push({ functionCall: { name: said.tool, args: said.input }, thoughtSignature: 'c2lnbmVk' });
      const finishReason = ends === 'length' ? 'MAX_TOKENS' : ends ? 'SAFETY' : 'STOP';
      const usageMetadata = {
        promptTokenCount: 1000,
        cachedContentTokenCount: 600,
        candidatesTokenCount: 4,
        thoughtsTokenCount: 6,
      };
      return { body: { candidates: [{ content: { role: 'model', parts }, finishReason }], usageMetadata } };
    },
    fail(trouble) {
      if (trouble === 'server') return error(503, 'UNAVAILABLE', 'The model is overloaded.');
      if (trouble === 'credit') return error(429, 'RESOURCE_EXHAUSTED', 'Your prepayment credits are depleted.');
      const message = 'You exceeded your current quota, please check your plan and billing details.';
      return error(429, 'RESOURCE_EXHAUSTED', message, [{ retryDelay: '0.005s' }]);
    },
  };
}
