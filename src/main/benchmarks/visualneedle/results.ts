import type { Source } from '../../formats/source';
import type { ResultSet } from '../benchmark';

export const readLogResults = (_: Source): ResultSet[] => [];
