import type { WindowMethod, WindowParams, WindowResult } from '../../shared/desktop-contract.ts';
import { messageOf } from '../../shared/errors.ts';
import { toast } from '../ui/toast.tsx';
import { request } from './bridge.ts';

/** A request made by a press. A failure is shown as a toast, and the answer is then undefined. */
export async function act<M extends WindowMethod>(
  method: M,
  params: WindowParams<M>,
  done?: string,
): Promise<WindowResult<M> | undefined> {
  try {
    const result = await request(method, params);
    if (done !== undefined) toast(done);
    return result;
  } catch (error) {
    toast(messageOf(error), { tone: 'bad' });
    return undefined;
  }
}

/** Asks where to save, on the operator's machine, and says how it went. True if it was saved. */
export async function saveFile(suggestedName: string, content: string): Promise<boolean> {
  const path = (await act('desktop.save', { suggestedName, content }))?.path ?? null;
  if (path !== null) toast(`Saved ${path}`);
  return path !== null;
}
