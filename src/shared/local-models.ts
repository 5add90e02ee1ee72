// Models that run on this computer: what both the app and the core know of them.

/** Before a checkpoint's name or folder, this makes a model that needs no entry in the config. */
export const CHECKPOINT_PREFIX = 'hf:';

export const DTYPES = ['float32', 'bfloat16', 'float16'] as const;
export type Dtype = (typeof DTYPES)[number];
export const DEVICE = /^(?:cpu|mps|cuda(?::\d+)?)$/;
export const LOCAL_MAX_TOKENS = 1024;

/** Small enough for any laptop's CPU. The first screen offers it. */
export const STARTER_MODEL = { name: 'SmolVLM2-256M', checkpoint: 'HuggingFaceTB/SmolVLM2-256M-Video-Instruct' };
