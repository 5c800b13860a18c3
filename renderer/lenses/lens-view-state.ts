import { create } from 'zustand';
import type { Row, Sort } from '../../shared/contract/lenses.ts';
import { navigate } from '../store/index.ts';
import type { Focus } from './focus.ts';

/** How the rows of one lens are narrowed and ordered. */
export interface ViewState {
  filter: string;
  focuses: Focus[];
  problemsOnly: boolean;
  /** Only the rows that name this file, on either side of a pair or anywhere in a cycle. */
  path?: string | undefined;
  sort?: Sort | undefined;
  /** The row whose panel is open. */
  commit?: Row | undefined;
}

const UNTOUCHED: ViewState = { filter: '', focuses: [], problemsOnly: false };

// Kept outside the pane, so that Back from the Coderoom finds the table as it was left.
const useViews = create<Record<string, ViewState>>(() => ({}));
const keyOf = (name: string, repo: string | undefined): string => `${name} ${repo ?? ''}`;

export function useViewState(name: string, repo: string | undefined): ViewState {
  return useViews((views) => views[keyOf(name, repo)] ?? UNTOUCHED);
}

/** Shows a lens, narrowed and ordered as `view` says and in no other way. */
export function showLens(name: string, repo: string | undefined, view: Partial<ViewState>): void {
  useViews.setState({ [keyOf(name, repo)]: { ...UNTOUCHED, ...view } });
  navigate({ pane: 'lenses', name, repo });
}
