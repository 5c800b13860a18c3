export { act, saveFile } from './act.ts';
export { onEvent, request } from './bridge.ts';
export { navigate, usePlace } from './place.ts';
export { useCell, useLedger, useLive } from './session.ts';
export { engineNow, useLedgerNow, useNow } from './use-now.ts';
export { usePages } from './use-pages.ts';
export { useLoad, useRequest, type Loaded, type LoadOptions } from './use-request.ts';
export { useWorkspace } from './use-workspace.ts';
