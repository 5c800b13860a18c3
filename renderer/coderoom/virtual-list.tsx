import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useId,
  useImperativeHandle,
  useRef,
  useState,
} from 'react';
import { distinctKeys, rowAfterKey } from '../ui/index.ts';
import styles from './coderoom.module.css';

export interface ListHandle {
  focus(): void;
}

interface VirtualListProps<Item> {
  ref?: Ref<ListHandle>;
  label: string;
  role: 'tree' | 'listbox';
  items: readonly Item[];
  /** What tells an item from the others, wherever it stands. */
  identify(item: Item): unknown;
  /** The index of the item on show elsewhere, or -1. The cursor and the scroll position follow it. */
  selected: number;
  /** Names that item, so that rows coming and going above it do not count as a new selection. */
  selectedKey: string;
  rowHeight: number;
  onOpen(item: Item): void;
  /** For other keys. Returns the index to move to, or undefined to leave the key alone. */
  onKey?(key: string, item: Item, index: number): number | undefined;
  attributes?(item: Item): ComponentProps<'div'>;
  children(item: Item): ReactNode;
}

/** A list or a flattened tree that is one tab stop, and draws only the rows in view. */
export function VirtualList<Item>({
  ref,
  label,
  role,
  items,
  identify,
  selected,
  selectedKey,
  rowHeight,
  onOpen,
  onKey,
  attributes,
  children,
}: VirtualListProps<Item>): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const followed = useRef<string>(null);
  const [wantedCursor, setCursor] = useState(0);
  const cursor = Math.min(wantedCursor, items.length - 1);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    paddingStart: 6,
    paddingEnd: 6,
    scrollPaddingStart: rowHeight,
    scrollPaddingEnd: rowHeight,
    overscan: 8,
  });
  useImperativeHandle(ref, () => ({ focus: () => scroller.current?.focus() }), []);
  useEffect(() => {
    if (selected === -1 || followed.current === selectedKey) return;
    followed.current = selectedKey;
    setCursor(selected);
    const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
    virtualizer.scrollToIndex(selected, {
      align: selected < startIndex || selected > endIndex ? 'center' : 'auto',
    });
  }, [selected, selectedKey, virtualizer]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const item = items[cursor];
    if (item === undefined || event.altKey) return;
    const pageRows = Math.floor(event.currentTarget.clientHeight / rowHeight) - 1;
    const next = rowAfterKey(event.key, cursor, items.length, pageRows) ?? onKey?.(event.key, item, cursor);
    if (next !== undefined) {
      setCursor(next);
      virtualizer.scrollToIndex(next);
    } else if (event.key === 'Enter') onOpen(item);
    else return;
    event.preventDefault();
  }

  const keyOf = distinctKeys();
  const inView = virtualizer.getVirtualItems();
  return (
    <div
      ref={scroller}
      className={styles.list}
      role={role}
      aria-label={label}
      aria-activedescendant={inView.some(({ index }) => index === cursor) ? id + cursor : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {inView.map(({ index, start }) => {
          const item = items[index] as Item;
          return (
            <div
              key={keyOf(identify(item))}
              id={id + index}
              role={role === 'tree' ? 'treeitem' : 'option'}
              aria-selected={index === selected}
              data-cursor={index === cursor || undefined}
              className={styles.item}
              style={{ top: start, height: rowHeight }}
              onClick={() => {
                setCursor(index);
                onOpen(item);
              }}
              {...attributes?.(item)}
            >
              {children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
