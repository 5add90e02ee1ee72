// The page in a pack's folder. It shows the app's own components, and answers their calls itself.
import '../styles/index.css';
import './pack.css';
import { TooltipProvider } from '@radix-ui/react-tooltip';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from '../api/queries';
import { loadDraftsOf } from '../ui/drafts';
import { ArenaPack } from './ArenaPack';
import { arenaHandlers } from './arena-host';
import { content } from './content';
import { serve } from './host';
import { ReviewPack } from './ReviewPack';
import { reviewHandlers } from './review-host';

const isBlind = content.kind === 'blind-review';
serve(content.kind === 'arena' ? arenaHandlers(content) : reviewHandlers(content.items, isBlind));

void loadDraftsOf(content.person).then(() =>
  createRoot(document.getElementById('root') as HTMLElement).render(
    <QueryClientProvider client={queryClient}>
      <TooltipProvider delayDuration={500} disableHoverableContent>
        {content.kind === 'arena' ? <ArenaPack study={content.study} /> : <ReviewPack {...content} isBlind={isBlind} />}
      </TooltipProvider>
    </QueryClientProvider>,
  ),
);
