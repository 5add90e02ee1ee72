/** The other tools that load a release as it is, by the name of their format. */
export const TOOL_FORMATS = {
  huggingface: 'Hugging Face',
  'lmms-eval': 'lmms-eval',
  vlmevalkit: 'VLMEvalKit',
} as const;
export type ToolFormat = keyof typeof TOOL_FORMATS;

export const KEY_CHOICES = ['public', 'private', 'all'] as const;
export type KeyChoice = (typeof KEY_CHOICES)[number];
