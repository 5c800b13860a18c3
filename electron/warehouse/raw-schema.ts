export const rawSchema = ``;
