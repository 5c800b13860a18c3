import { Maximize2, Minimize2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { FoldInfo, Selection } from '../../../shared/contract/lenses.ts';
import { Button, Segmented } from '../../ui/index.ts';
import { type Focus, exactly, withFocus } from '../focus.ts';
import { useTopRows } from './picture-data.ts';
import { PICTURES, TIME_AXES } from './pictures.ts';
import styles from './pictures.module.css';
import { TimeRange } from './time-range.tsx';

const useChoices = create<{ large: boolean; scope: 'product' | 'all' }>(() => ({
  large: false,
  scope: 'product',
}));

function productFocusOf({ columns }: FoldInfo): Focus | undefined {
  const has = (column: string): boolean => columns.some(({ name }) => name === column);
  if (has('product')) return { label: 'Product code', range: exactly('product', 1) };
  return has('is_test') ? { label: 'Without tests', range: exactly('is_test', 0) } : undefined;
}

interface PictureBandProps {
  fold: FoldInfo;
  /** The table's, with its number of rows. */
  selection: Selection;
  total: number;
  version: string;
  focuses: Focus[];
  onFocuses(focuses: Focus[]): void;
}

/** The picture above a lens's table, and its controls. It draws the table's product code, if there is any. */
export function PictureBand({
  fold,
  selection,
  total,
  version,
  focuses,
  onFocuses,
}: PictureBandProps): ReactNode {
  const { large, scope } = useChoices();
  const [Picture, timeAxis, product] = [PICTURES[fold.name], TIME_AXES[fold.name], productFocusOf(fold)];
  const ofProduct = product && { ...selection, ranges: [...(selection.ranges ?? []), product.range] };
  const products = useTopRows(ofProduct && { selection: ofProduct, version }, 1);
  const productRows = products.data?.total ?? 0;
  const hasChoice = product !== undefined && productRows > 0 && productRows < total;
  const drawn = productRows > 0 && scope === 'product' ? ofProduct : undefined;

  function onList(focus: Focus): void {
    onFocuses(withFocus(drawn && hasChoice ? withFocus(focuses, product) : focuses, focus));
  }

  return (
    <div className={styles.band} data-large={large || undefined}>
      <div className={styles.figures}>
        {Picture && (products.data !== undefined || !products.loading) && (
          <Picture
            fold={fold}
            selection={drawn ?? selection}
            whole={selection}
            version={version}
            onList={onList}
          />
        )}
      </div>
      <div className={styles.controls}>
        {hasChoice && (
          <Segmented
            label="Rows in the picture"
            value={scope}
            options={[
              { value: 'product', label: product.label },
              { value: 'all', label: 'All rows' },
            ]}
            onChange={(next) => useChoices.setState({ scope: next })}
          />
        )}
        {timeAxis !== undefined && (
          <TimeRange column={timeAxis} selection={selection} focuses={focuses} onFocuses={onFocuses} />
        )}
        <span className="spacer" />
        <Button
          small
          variant="ghost"
          icon={large ? Minimize2 : Maximize2}
          onClick={() => useChoices.setState({ large: !large })}
        >
          {large ? 'Shrink picture' : 'Enlarge picture'}
        </Button>
      </div>
    </div>
  );
}
