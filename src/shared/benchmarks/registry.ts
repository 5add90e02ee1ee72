// What both sides know of the benchmarks whose questions can be made from nothing.

/** The formats that a new dataset can have. */
export const FORMATS = {
  custom: {
    title: 'Own questions',
    about: 'Any question on any video or picture, typed or drafted by a model from your brief.',
  },
  tempcompass: { title: 'TempCompass', about: 'Conflicting videos from your clips, and questions in four formats.' },
  streamgaze: { title: 'StreamGaze', about: 'Ten tasks, generated from first-person video and its gaze.' },
  visualneedle: { title: 'VisualNeedle', about: 'Questions about a tiny target, boxed in a dense picture.' },
  videoautobench: {
    title: 'VideoAutoBench',
    about: 'Open questions from a persona, each with a better and a worse answer.',
  },
};
export type Format = keyof typeof FORMATS;

/** The steps that need a model. */
export const MAKE_STEPS = ['drafts', 'records', 'questions', 'formats', 'objects', 'attributes'] as const;
export type MakeStepName = (typeof MAKE_STEPS)[number];
