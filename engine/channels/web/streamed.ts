/**
 * A body that is made no faster than the client takes it. The first part is made at once, while a failure can still
 * have its status. A later one cuts the response short. Without a `tag`, all of it would be read to make one.
 */
export async function streamed(
  parts: AsyncGenerator<string, undefined>,
  type: string,
  tag: string | number,
): Promise<Response> {
  const first = await parts.next();
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(Buffer.from(first.value!)),
    async pull(controller) {
      const { done, value } = await parts.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
  return new Response(body, { headers: { 'Content-Type': type, ETag: `W/"${tag}"` } });
}
