import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

interface HeaderProps {
  title: string;
  parent?: { label: string; href: string };
  /** Shown beside the title. */
  about?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ title, parent, about, children }: HeaderProps) {
  return (
    <header className="page-header">
      {parent && (
        <a href={parent.href} className="crumb">
          {parent.label}
          <ChevronRight size={14} />
        </a>
      )}
      <h1 className="truncate" title={title}>
        {title}
      </h1>
      <span className="about truncate">{about}</span>
      {children}
    </header>
  );
}

export interface Tab {
  id: string;
  label: string;
  href: string;
  count?: number;
  warns?: boolean;
}

export function Tabs({ tabs, current, children }: { tabs: Tab[]; current: string; children?: ReactNode }) {
  return (
    <nav className="tabs" aria-label="Views">
      {tabs.map((tab) => (
        <a key={tab.id} href={tab.href} aria-current={tab.id === current ? 'page' : undefined}>
          {tab.label}
          {tab.count !== undefined && (
            <span className={`count ${tab.warns ? 'warns' : ''}`}>{tab.count.toLocaleString('en-US')}</span>
          )}
        </a>
      ))}
      <span className="grow" />
      {children}
    </nav>
  );
}
