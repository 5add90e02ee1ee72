import { create } from 'zustand';
import { THEMES, type Theme } from '../../shared/places';
import { desktop } from '../api/transport';
import { preference, setPreference } from '../ui/drafts';

export const useTheme = create<{ theme: Theme }>(() => ({
  theme: THEMES.find((theme) => theme === localStorage.getItem('theme')) ?? 'system',
}));

function showTheme(): void {
  const { theme } = useTheme.getState();
  document.documentElement.dataset.theme = theme;
  void desktop?.showTheme(theme);
}

function applyTheme(theme: Theme): void {
  // The page's own copy lets the next start show the theme before the workspace is open.
  localStorage.setItem('theme', theme);
  useTheme.setState({ theme });
  showTheme();
}

export function setTheme(theme: Theme): void {
  setPreference('theme', theme);
  applyTheme(theme);
}

export const restoreTheme = (): void => applyTheme(preference<Theme>('theme') ?? useTheme.getState().theme);

showTheme();
// The frames of all windows share one theme: that of the window in front.
addEventListener('focus', () => void desktop?.showTheme(useTheme.getState().theme));
