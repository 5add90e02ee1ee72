import type { Changes, Handlers } from './types';

export const releaseHandlers: Handlers<'release.'> = {};

export const releaseChanges: Changes = {};
