import type { Changes, Handlers } from './types';

export const makeHandlers: Handlers<'make.'> = {};

export const makeChanges: Changes = {};
