// A model's generation, from its id. Each is NaN for a model of another family, so that no comparison holds.

const versionIn = (model: string, pattern: RegExp): number => {
  const [, major, minor = 0] = pattern.exec(model.toLowerCase()) ?? [];
  // 5.10 comes after 5.9.
  return Number(`${major}.${Math.min(9, Number(minor))}`);
};

export const gptVersion = (model: string): number => versionIn(model, /(?:^|[/:])gpt-(\d)(?:\.(\d+))?/);

export const geminiVersion = (model: string): number => versionIn(model, /gemini-(\d)(?:\.(\d+))?/);

/** Of `claude-opus-4-7`, `claude-opus-4.7` or `claude-3-5-sonnet`. A date is no minor version. */
export const claudeVersion = (model: string): number =>
  versionIn(model, /(?:claude|opus|sonnet|haiku|fable|mythos)-(\d)(?:[-.](\d\d?))?(?!\d)/);

/** From GPT-5.6 on, a cache write costs more than plain input, and the request says where to write. */
export const paysForCacheWrites = (model: string): boolean => gptVersion(model) >= 5.6;

export const ignoresSampling = (model: string): boolean =>
  geminiVersion(model) >= 3.6 || /gemini-3\.5-flash-lite/i.test(model);

export const reasonsByDefault = (model: string): boolean =>
  gptVersion(model) >= 5 ||
  geminiVersion(model) >= 2.5 ||
  claudeVersion(model) >= 5 ||
  /(?:^|\/)o\d|think|reason/i.test(model);
