export const snapshotRequests = {};
export const snapshotEvents = {};
