import type { Command } from 'commander';
import type { Session } from './session';

export function addCurationCommands(_program: Command, _session: Session): void {}
