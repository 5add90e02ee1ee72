import { create } from 'zustand';

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

export const useTheme = create<{ theme: Theme }>(() => ({
  theme: THEMES.find((theme) => theme === localStorage.getItem('theme')) ?? 'system',
}));

export function setTheme(theme: Theme): void {
  localStorage.setItem('theme', theme);
  document.documentElement.dataset.theme = theme;
  useTheme.setState({ theme });
}

document.documentElement.dataset.theme = useTheme.getState().theme;
