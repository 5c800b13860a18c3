/** Like `Promise.all`, but a failure waits for the other, so that no work outlives its caller. */
export async function both<A, B>(a: Promise<A>, b: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([a, b]);
  return [await a, await b];
}
