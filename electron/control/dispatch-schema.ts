export const dispatchSchema = ``;
