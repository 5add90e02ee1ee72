// What the page and the native menus both name.

export const SCREENS = {
  datasets: 'Datasets',
  runs: 'Runs',
  compare: 'Compare',
  arena: 'Arena',
  leaderboard: 'Leaderboard',
  curate: 'Curate',
  models: 'Models',
  workspace: 'Workspace',
  benchmarks: 'Benchmarks',
  experiments: 'Experiments',
} as const;

export type ScreenName = keyof typeof SCREENS;

export interface Place {
  screen: ScreenName;
  id?: string | number;
  tab?: string;
}

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];
