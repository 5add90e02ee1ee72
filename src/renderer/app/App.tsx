import { Component, type ReactNode, useEffect, useState } from 'react';
import { DatasetsScreen } from '../screens/datasets/DatasetsScreen';
import { ImportDialog } from '../screens/datasets/import/ImportDialog';
import { Confirmation } from '../ui/Confirmation';
import { loadDrafts } from '../ui/drafts';
import { EncodingDialog } from '../ui/EncodingDialog';
import { EVERYWHERE, useShortcuts } from '../ui/keys';
import { PathChooser } from '../ui/PathChooser';
import { Notice } from '../ui/states';
import { Toaster } from '../ui/Toaster';
import { dismissEarlierErrors, undoLast } from '../ui/toasts';
import { CoreNotice } from './CoreNotice';
import { useWindow } from './commands';
import { DropZone } from './DropZone';
import { useRoute } from './route';
import { Shortcuts } from './Shortcuts';
import { Sidebar } from './Sidebar';
import { restoreTheme } from './theme';
import './app.css';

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

const draftsLoaded = loadDrafts().then(restoreTheme);

/** The other screens load this long after the start, or as soon as one is asked for. */
const LOAD_REST_MS = 1000;

function useScreens(neededNow: boolean) {
  const [screens, setScreens] = useState<typeof import('./screens')>();
  useEffect(() => {
    const timer = setTimeout(
      () => void draftsLoaded.then(() => import('./screens')).then(setScreens),
      neededNow ? 0 : LOAD_REST_MS,
    );
    return () => clearTimeout(timer);
  }, [neededNow]);
  return screens;
}

useRoute.subscribe((now, before) => (now.screen !== before.screen || now.id !== before.id) && dismissEarlierErrors());

const setHelp = (help: boolean) => useWindow.setState({ help });

export function App() {
  const { screen, id } = useRoute();
  const isFirst = screen === 'datasets' && !id;
  const screens = useScreens(!isFirst);
  const help = useWindow((state) => state.help);
  useShortcuts(EVERYWHERE, [
    { keys: ['?'], does: 'Show these shortcuts', run: () => setHelp(true) },
    { keys: ['Mod+z'], does: 'Undo the last removal', run: undoLast },
  ]);
  return (
    <div className="app">
      <Sidebar onHelp={() => setHelp(true)} />
      <main>
        <CoreNotice />
        <Boundary key={`${screen}/${id}`}>
          {isFirst ? <DatasetsScreen /> : screens && <screens.Screen screen={screen} id={id} />}
        </Boundary>
      </main>
      {help && <Shortcuts onClose={() => setHelp(false)} />}
      <ImportDialog />
      <PathChooser />
      <Confirmation />
      <EncodingDialog />
      <DropZone />
      <Toaster />
    </div>
  );
}
