import type { Command } from 'commander';
import type { Session } from './session';

export function addReleaseCommands(_program: Command, _session: Session): void {}
