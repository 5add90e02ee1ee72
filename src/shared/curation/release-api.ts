export const releaseInputs = {};

export type ReleaseOutputs = object;
