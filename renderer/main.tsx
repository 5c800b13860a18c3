import './zod-without-eval.ts';
import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app.tsx';
import { followCommands } from './shell/follow-commands.ts';
import { followSession } from './store/session.ts';
import { TipProvider } from './ui/tip.tsx';

followSession();
followCommands();
const root = document.getElementById('root');
if (root !== null)
  createRoot(root).render(
    <TipProvider>
      <App />
    </TipProvider>,
  );
