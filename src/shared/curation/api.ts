export const curationInputs = {};

export type CurationOutputs = object;
