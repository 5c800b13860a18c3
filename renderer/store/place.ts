import { create } from 'zustand';
import { pane, type Place } from '../../shared/place.ts';
import { useSessionStore } from './session.ts';

const PANE_KEY = 'pane';
const MAX_HISTORY = 100;

interface PlaceState {
  place: Place;
  back: Place[];
  forward: Place[];
}

export const usePlaceStore = create<PlaceState>(() => ({
  place: { pane: pane.catch('ledger').parse(localStorage.getItem(PANE_KEY)) },
  back: [],
  forward: [],
}));

usePlaceStore.subscribe(({ place }) => localStorage.setItem(PANE_KEY, place.pane));

// Members and ids mean nothing in the next workspace.
useSessionStore.subscribe(({ ledger }, before) => {
  if (ledger === null && before.ledger !== null)
    usePlaceStore.setState(({ place }) => ({ place: { pane: place.pane }, back: [], forward: [] }));
});

export function usePlace(): Place {
  return usePlaceStore((state) => state.place);
}

function isSamePlace(a: Place, b: Place): boolean {
  return (Object.keys({ ...a, ...b }) as (keyof Place)[]).every((key) => a[key] === b[key]);
}

/** With `replace`, Back skips the place that is left: for a selection that follows the arrow keys. */
export function navigate(to: Place, { replace = false } = {}): void {
  const { place, back } = usePlaceStore.getState();
  if (isSamePlace(place, to)) return;
  usePlaceStore.setState(
    replace ? { place: to } : { place: to, back: [...back, place].slice(-MAX_HISTORY), forward: [] },
  );
}

export function goBack(): void {
  const { place, back, forward } = usePlaceStore.getState();
  const to = back.at(-1);
  if (to) usePlaceStore.setState({ place: to, back: back.slice(0, -1), forward: [place, ...forward] });
}

export function goForward(): void {
  const { place, back, forward } = usePlaceStore.getState();
  const [to, ...rest] = forward;
  if (to) usePlaceStore.setState({ place: to, back: [...back, place], forward: rest });
}
