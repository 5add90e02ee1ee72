import { create } from 'zustand';
import { THEMES, type Theme } from '../../shared/places';
import { desktop } from '../api/transport';

export const useTheme = create<{ theme: Theme }>(() => ({
  theme: THEMES.find((theme) => theme === localStorage.getItem('theme')) ?? 'system',
}));

function showTheme(): void {
  const { theme } = useTheme.getState();
  document.documentElement.dataset.theme = theme;
  void desktop?.showTheme(theme);
}

export function setTheme(theme: Theme): void {
  localStorage.setItem('theme', theme);
  useTheme.setState({ theme });
  showTheme();
}

showTheme();
// The frames of all windows share one theme: that of the window in front.
addEventListener('focus', () => void desktop?.showTheme(useTheme.getState().theme));
