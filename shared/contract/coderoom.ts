export const coderoomRequests = {};
