export const historySchema = ``;
