import '@fontsource-variable/inter/wght.css';
import './styles/index.css';
import { TooltipProvider } from '@radix-ui/react-tooltip';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { followChanges, queryClient } from './api/queries';
import { App } from './app/App';
import { followCommands } from './app/commands';

followChanges();
followCommands();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <TooltipProvider delayDuration={500} disableHoverableContent>
        <App />
      </TooltipProvider>
    </QueryClientProvider>
  </StrictMode>,
);
