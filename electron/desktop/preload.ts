import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, WindowEvent } from '../../shared/desktop-contract.ts';
import { EVENT_CHANNEL, REQUEST_CHANNEL } from './channels.ts';

const listeners = new Set<(event: WindowEvent) => void>();
ipcRenderer.on(EVENT_CHANNEL, (_sender, event: WindowEvent) => {
  for (const listener of listeners) listener(event);
});

const bridge: Bridge = {
  request: (method, params) => ipcRenderer.invoke(REQUEST_CHANNEL, method, params),
  subscribe(listener) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
};

contextBridge.exposeInMainWorld('nornir', bridge);
