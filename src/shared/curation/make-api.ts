export const makeInputs = {};

export type MakeOutputs = object;
