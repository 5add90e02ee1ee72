import {
  Boxes,
  ClipboardCheck,
  GitCompareArrows,
  Keyboard,
  Library,
  Monitor,
  Moon,
  PlayCircle,
  Sun,
  Swords,
  Trophy,
} from 'lucide-react';
import { useApi } from '../api/queries';
import { IconButton } from '../ui/Button';
import logo from './logo.svg';
import { href, useRoute } from './route';
import { setTheme, THEMES, useTheme } from './theme';

const PLACES = [
  { screen: 'datasets', label: 'Datasets', Icon: Library },
  { screen: 'runs', label: 'Runs', Icon: PlayCircle },
  { screen: 'compare', label: 'Compare', Icon: GitCompareArrows },
  { screen: 'arena', label: 'Arena', Icon: Swords },
  { screen: 'leaderboard', label: 'Leaderboard', Icon: Trophy },
  { screen: 'curate', label: 'Curate', Icon: ClipboardCheck },
  { screen: 'models', label: 'Models', Icon: Boxes },
];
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
      {PLACES.map(({ screen, label, Icon }) => (
        <a key={screen} href={href(screen)} aria-current={screen === current ? 'page' : undefined}>
          <Icon size={16} />
          {label}
          {going[screen] ? (
            <span className="count live" title="Under way">
              {going[screen]}
            </span>
          ) : null}
        </a>
      ))}
      <footer>
        <span className="truncate muted" title={`Workspace: ${workspace?.path ?? ''}`}>
          {workspace?.path.split(/[\\/]/).at(-1)}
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
