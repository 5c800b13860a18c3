// chart.tsx is left out, so that Observable Plot loads only with the panes that draw.
export { Badge, Progress, STATE_LOOKS, StateBadge, type State, type Tone } from './badge.tsx';
export { Button, IconButton, Kbd, Link } from './button.tsx';
export { Dialog } from './dialog.tsx';
export { SearchField, Segmented, Select, TextField } from './fields.tsx';
export { Facts, Pane, PaneHeader, Scroll, Section, SidePanel, Stat, Toolbar } from './layout.tsx';
export { Menu } from './menu.tsx';
export { Await, Callout, EmptyState, ErrorState, LoadingState } from './states.tsx';
export { Ago, formatTime, Since, Time, Until } from './time.tsx';
export { toast } from './toast.tsx';
export { useSize, type Size } from './use-size.ts';
export { Table, VirtualTable, type Column } from './virtual-table.tsx';
