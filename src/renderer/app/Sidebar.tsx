import {
  Boxes,
  ClipboardCheck,
  CloudDownload,
  FlaskConical,
  GitCompareArrows,
  HardDrive,
  Keyboard,
  Library,
  type LucideIcon,
  Monitor,
  Moon,
  PlayCircle,
  Sun,
  Swords,
  Trophy,
} from 'lucide-react';
import { SCREENS, type ScreenName, THEMES } from '../../shared/places';
import { fileName } from '../../shared/text';
import { useApi } from '../api/queries';
import { IconButton } from '../ui/Button';
import logo from './logo.svg';
import { href, useRoute } from './route';
import { Tasks } from './Tasks';
import { setTheme, useTheme } from './theme';

const ICONS: Record<ScreenName, LucideIcon> = {
  benchmarks: CloudDownload,
  datasets: Library,
  runs: PlayCircle,
  experiments: FlaskConical,
  compare: GitCompareArrows,
  arena: Swords,
  leaderboard: Trophy,
  curate: ClipboardCheck,
  models: Boxes,
  workspace: HardDrive,
};
const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };

export function Sidebar({ onHelp }: { onHelp(): void }) {
  const current = useRoute((route) => route.screen);
  const { theme } = useTheme();
  const workspace = useApi('workspace.info', {}).data;
  const going: Record<string, number> = useApi('runs.going', {}).data ?? {};
  const nextTheme = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] ?? 'system';
  return (
    <nav className="sidebar" aria-label="Main">
      <div className="brand">
        <img src={logo} alt="" width={22} height={22} />
        FrameJudge
      </div>
      {(Object.entries(ICONS) as [ScreenName, LucideIcon][]).map(([screen, Icon]) => (
        <a key={screen} href={href(screen)} aria-current={screen === current ? 'page' : undefined}>
          <Icon size={16} />
          {SCREENS[screen]}
          {going[screen] ? (
            <span className="count live" title="Under way">
              {going[screen]}
            </span>
          ) : null}
        </a>
      ))}
      <Tasks />
      <footer>
        <span className="truncate muted" title={`Workspace: ${workspace?.path ?? ''}`}>
          {workspace && fileName(workspace.path)}
        </span>
        <IconButton
          icon={THEME_ICONS[theme]}
          label={`Theme: ${theme}. Switch to ${nextTheme}`}
          onClick={() => setTheme(nextTheme)}
        />
        <IconButton icon={Keyboard} label="Keyboard shortcuts (?)" onClick={onHelp} />
      </footer>
    </nav>
  );
}
