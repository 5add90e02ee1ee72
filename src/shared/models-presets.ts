export const PRESET_NAMES = [
  'custom',
  'openai',
  'azure',
  'anthropic',
  'gemini',
  'openrouter',
  'vllm',
  'sglang',
  'ollama',
  'llamacpp',
  'lmstudio',
] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export interface Preset {
  label: string;
  /** The config's `model_type`. */
  type: 'oai' | 'azure' | 'claude' | 'gemini';
  server?: string;
  keyVariable?: string;
  /** The part that carries a clip. Without one the server takes only pictures. */
  clipPart?: 'video_url' | 'input_video' | 'native';
  concurrency?: number;
  /** It cannot fetch a picture from an address. */
  embeddedOnly?: true;
  limits?: { pictures?: number; requestMb?: number; pictureMb?: number };
  /** What to know before a run. */
  note: string;
}

export const PRESETS: Record<PresetName, Preset> = {
  custom: {
    label: 'Any OpenAI-compatible server',
    type: 'oai',
    clipPart: 'video_url',
    note: 'Its address usually ends in /v1.',
  },
  openai: {
    label: 'OpenAI',
    type: 'oai',
    server: 'https://api.openai.com/v1',
    keyVariable: 'OPENAI_API_KEY',
    limits: { pictures: 1500, requestMb: 512 },
    note: 'A reasoning model’s thinking counts towards Max tokens.',
  },
  azure: {
    label: 'Azure OpenAI',
    type: 'azure',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    limits: { pictures: 50, pictureMb: 20 },
    note: 'The model id is the name of your deployment. Some take only 10 pictures a request.',
  },
  anthropic: {
    label: 'Anthropic',
    type: 'claude',
    server: 'https://api.anthropic.com',
    keyVariable: 'ANTHROPIC_API_KEY',
    limits: { pictures: 100, requestMb: 128, pictureMb: 10 },
    note: 'A video’s frames are cached for the questions that follow.',
  },
  gemini: {
    label: 'Google Gemini',
    type: 'gemini',
    server: 'https://generativelanguage.googleapis.com',
    keyVariable: 'GEMINI_API_KEY',
    clipPart: 'native',
    limits: { requestMb: 100 },
    note: 'Thinking counts towards Max tokens, so a small cap can leave no answer.',
  },
  openrouter: {
    label: 'OpenRouter',
    type: 'oai',
    server: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    clipPart: 'video_url',
    note: 'Its list of models brings their prices.',
  },
  vllm: {
    label: 'vLLM',
    type: 'oai',
    server: 'http://127.0.0.1:8000/v1',
    clipPart: 'video_url',
    limits: { pictures: 999 },
    note: 'Older versions take one picture unless started with --limit-mm-per-prompt.',
  },
  sglang: {
    label: 'SGLang',
    type: 'oai',
    server: 'http://127.0.0.1:30000/v1',
    clipPart: 'video_url',
    note: 'Start it with --tool-call-parser for tool loops.',
  },
  ollama: {
    label: 'Ollama',
    type: 'oai',
    server: 'http://127.0.0.1:11434/v1',
    concurrency: 1,
    embeddedOnly: true,
    note: 'Its context is set to fit each request, so many frames take more memory.',
  },
  llamacpp: {
    label: 'llama.cpp',
    type: 'oai',
    server: 'http://127.0.0.1:8080/v1',
    clipPart: 'input_video',
    note: 'It needs --mmproj to see pictures, and a recent build with ffmpeg for clips.',
  },
  lmstudio: {
    label: 'LM Studio',
    type: 'oai',
    server: 'http://127.0.0.1:1234/v1',
    embeddedOnly: true,
    note: 'Set its context overflow policy to stop at the limit, or it cuts long prompts.',
  },
};

/** The part of a form that a preset fills in. */
export function presetFields(preset: PresetName) {
  const { server = '', keyVariable = null } = PRESETS[preset];
  // Anthropic's current models refuse any temperature, and Gemini's can loop at a low one.
  return { preset, server, keyVariable, temperature: preset === 'anthropic' || preset === 'gemini' ? null : 0 };
}
