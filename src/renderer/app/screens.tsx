// Every screen. The app loads this apart from the first one, which so appears sooner.

import type { ScreenName } from '../../shared/places';
import { ArenaPage } from '../screens/arena/ArenaPage';
import { ArenasScreen } from '../screens/arena/ArenasScreen';
import { BenchmarksScreen } from '../screens/catalogue/BenchmarksScreen';
import { CompareScreen } from '../screens/compare/CompareScreen';
import { CurateScreen } from '../screens/curate/CurateScreen';
import { DatasetPage } from '../screens/datasets/DatasetPage';
import { DatasetsScreen } from '../screens/datasets/DatasetsScreen';
import { ExperimentPage } from '../screens/experiments/ExperimentPage';
import { ExperimentsScreen } from '../screens/experiments/ExperimentsScreen';
import { LeaderboardScreen } from '../screens/leaderboard/LeaderboardScreen';
import { ModelsScreen } from '../screens/models/ModelsScreen';
import { RunPage } from '../screens/runs/RunPage';
import { RunsScreen } from '../screens/runs/RunsScreen';
import { WorkspaceScreen } from '../screens/workspace/WorkspaceScreen';

export function Screen({ screen, id }: { screen: ScreenName; id?: string }) {
  if (screen === 'workspace') return <WorkspaceScreen />;
  if (screen === 'benchmarks') return <BenchmarksScreen />;
  if (screen === 'models') return <ModelsScreen />;
  if (screen === 'curate') return <CurateScreen name={id} />;
  if (screen === 'compare') return <CompareScreen name={id} />;
  if (screen === 'arena') return id ? <ArenaPage name={id} /> : <ArenasScreen />;
  if (screen === 'leaderboard') return <LeaderboardScreen name={id} />;
  if (screen === 'experiments') return id ? <ExperimentPage name={id} /> : <ExperimentsScreen />;
  if (screen === 'runs') return id ? <RunPage id={Number(id)} /> : <RunsScreen />;
  return id ? <DatasetPage name={id} /> : <DatasetsScreen />;
}
