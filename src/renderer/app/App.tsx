import { Component, type ReactNode, useState } from 'react';
import { ArenaPage } from '../screens/arena/ArenaPage';
import { ArenasScreen } from '../screens/arena/ArenasScreen';
import { CompareScreen } from '../screens/compare/CompareScreen';
import { CurateScreen } from '../screens/curate/CurateScreen';
import { DatasetPage } from '../screens/datasets/DatasetPage';
import { DatasetsScreen } from '../screens/datasets/DatasetsScreen';
import { LeaderboardScreen } from '../screens/leaderboard/LeaderboardScreen';
import { ModelsScreen } from '../screens/models/ModelsScreen';
import { RunPage } from '../screens/runs/RunPage';
import { RunsScreen } from '../screens/runs/RunsScreen';
import { EVERYWHERE, useShortcuts } from '../ui/keys';
import { PathChooser } from '../ui/PathChooser';
import { Notice } from '../ui/states';
import { Toaster } from '../ui/Toaster';
import { undoLast } from '../ui/toasts';
import { DropZone } from './DropZone';
import { useRoute } from './route';
import { Shortcuts } from './Shortcuts';
import { Sidebar } from './Sidebar';

/** A fault in one screen leaves the rest of the window working. */
class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};
  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Notice tone="error">
        This screen could not be drawn ({this.state.error.message}). Your work is saved; choose another screen.
      </Notice>
    );
  }
}

function Screen({ screen, id }: { screen: string; id?: string }) {
  if (screen === 'models') return <ModelsScreen />;
  if (screen === 'curate') return <CurateScreen name={id} />;
  if (screen === 'compare') return <CompareScreen name={id} />;
  if (screen === 'arena') return id ? <ArenaPage name={id} /> : <ArenasScreen />;
  if (screen === 'leaderboard') return <LeaderboardScreen name={id} />;
  if (screen === 'runs') return id ? <RunPage id={Number(id)} /> : <RunsScreen />;
  return id ? <DatasetPage name={id} /> : <DatasetsScreen />;
}

export function App() {
  const { screen, id } = useRoute();
  const [help, setHelp] = useState(false);
  useShortcuts(EVERYWHERE, [
    { keys: ['?'], does: 'Show these shortcuts', run: () => setHelp(true) },
    { keys: ['Mod+z'], does: 'Undo the last removal', run: undoLast },
  ]);
  return (
    <div className="app">
      <Sidebar onHelp={() => setHelp(true)} />
      <main>
        <Boundary key={`${screen}/${id}`}>
          <Screen screen={screen} id={id} />
        </Boundary>
      </main>
      {help && <Shortcuts onClose={() => setHelp(false)} />}
      <PathChooser />
      <DropZone />
      <Toaster />
    </div>
  );
}
