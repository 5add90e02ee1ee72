import type { Changes, Handlers } from './types';

export const curationHandlers: Handlers<'curation.'> = {};

export const curationChanges: Changes = {};
