export { Badge, Progress, STATE_LOOKS, StateBadge, type State, type Tone } from './badge.tsx';
export { Button, Chip, IconButton, Kbd, Link } from './button.tsx';
export { Chart, CHART_COLORS, HEAT_COLORS, Legend } from './chart.tsx';
export { CountBadge } from './count-badge.tsx';
export { Dialog } from './dialog.tsx';
export { distinctKeys } from './distinct-keys.ts';
export { SearchField, Segmented, Select, TextField } from './fields.tsx';
export { futureTime, FutureTimeField } from './future-time-field.tsx';
export { wordsIn } from './glossary.ts';
export {
  Facts,
  Pane,
  PaneHeader,
  Scroll,
  Section,
  SidePanel,
  Stat,
  Stats,
  StatusLine,
  Toolbar,
} from './layout.tsx';
export { Menu } from './menu.tsx';
export { PathLabel, splitPath } from './path-label.tsx';
export { rowAfterKey } from './row-after-key.ts';
export { Await, Callout, EmptyState, ErrorState, LoadingState, NoAnswer } from './states.tsx';
export { Ago, formatTime, formatWhen, Since, Time, Until, When } from './time.tsx';
export { Explained, Tip } from './tip.tsx';
export { toast } from './toast.tsx';
export { useSettled } from './use-settled.ts';
export { useSize, type Size } from './use-size.ts';
export { Table, VirtualTable, type Column } from './virtual-table.tsx';
