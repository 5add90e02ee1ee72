/** The calls that may take long. Each reports its progress under its kind, with -1 at its end, and can be cancelled. */
export const TASKS = {
  import: { doing: 'Importing', cancelled: 'The import was cancelled.' },
  download: { doing: 'Downloading', cancelled: 'The download was cancelled. What has arrived is kept.' },
  relink: { doing: 'Looking for media', cancelled: 'The search was cancelled. No link was changed.' },
  backup: { doing: 'Backing up', cancelled: 'The backup was cancelled, and left no file.' },
  merge: { doing: 'Merging', cancelled: 'The merge was cancelled. Nothing was changed.' },
  bundle: { doing: 'Writing the bundle', cancelled: 'The bundle was cancelled, and left no file.' },
  validate: { doing: 'Validating', cancelled: 'The validation was cancelled.' },
  release: { doing: 'Preparing the release', cancelled: 'The release was cancelled. Nothing was frozen or written.' },
  report: { doing: 'Writing the report', cancelled: 'The report was cancelled before it was whole.' },
  pack: { doing: 'Making packs', cancelled: 'No pack was made.' },
  setup: {
    doing: 'Setting up the model',
    cancelled: 'The set-up was cancelled. What has arrived is kept for the next try.',
  },
  render: {
    doing: 'Rendering',
    cancelled: 'The render was cancelled. Finished videos are kept, and no half-written one.',
  },
};

export type TaskKind = keyof typeof TASKS;
export const TASK_KINDS = Object.keys(TASKS) as [TaskKind, ...TaskKind[]];
